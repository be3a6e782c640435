/** Agrona's idle strategies and agents, for hosts that own their threads. */
@NullMarked
package dev.fenceline.agrona;

import org.jspecify.annotations.NullMarked;
