/** The slots that the host carries out in a queue's order: signals and callbacks. */
@NullMarked
package dev.fenceline.executor.step;

import org.jspecify.annotations.NullMarked;
