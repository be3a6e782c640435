/** The recording of a trace. Knows no queue's state. */
@NullMarked
package dev.fenceline.executor.trace;

import org.jspecify.annotations.NullMarked;
