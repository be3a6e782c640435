/** An executor as a whole: its queues, its threads, and its life cycle. */
@NullMarked
package dev.fenceline.executor.runtime;

import org.jspecify.annotations.NullMarked;
