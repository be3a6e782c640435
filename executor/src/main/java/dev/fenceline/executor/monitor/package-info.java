/**
 * Looks at queues from outside: what each waits for, which have stalled, when a close must give up,
 * and when to call the rescue hook.
 */
@NullMarked
package dev.fenceline.executor.monitor;

import org.jspecify.annotations.NullMarked;
