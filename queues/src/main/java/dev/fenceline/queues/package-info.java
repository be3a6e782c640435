/** Rings, monotonic counters with waiters, the doorbell, and waiting. Knows no device. */
@NullMarked
package dev.fenceline.queues;

import org.jspecify.annotations.NullMarked;
