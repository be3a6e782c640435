/**
 * Looks at queues from outside: what each waits for, which have stalled, and when a close must give
 * up.
 */
@NullMarked
package dev.fenceline.executor.watch;

import org.jspecify.annotations.NullMarked;
