/**
 * A barrier for a cluster of thread groups, after the one that Triton emits for CTAs and their
 * warps, and a command that launches such a cluster.
 */
@NullMarked
package dev.fenceline.device.cluster;

import org.jspecify.annotations.NullMarked;
