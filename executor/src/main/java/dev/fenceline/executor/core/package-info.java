/**
 * A software queue and its way to a device. Follow a command through {@link
 * dev.fenceline.executor.core.SingleProducerRing}, {@link dev.fenceline.executor.core.Scheduler}
 * and {@link dev.fenceline.executor.core.HostRunner}.
 */
@NullMarked
package dev.fenceline.executor.core;

import org.jspecify.annotations.NullMarked;
