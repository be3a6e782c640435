/**
 * Moves ranges of commands from software queues to hardware queues, and settles them afterwards.
 * {@link dev.fenceline.executor.dispatch.HardwareQueueScheduler} is the place to start reading.
 */
@NullMarked
package dev.fenceline.executor.dispatch;

import org.jspecify.annotations.NullMarked;
