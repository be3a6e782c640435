/** An executor as a whole: its queues, its threads, and how it ends. */
@NullMarked
package dev.fenceline.executor.lifecycle;

import org.jspecify.annotations.NullMarked;
