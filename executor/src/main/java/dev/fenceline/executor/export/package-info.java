/** Turns a trace's records into Chrome trace-event JSON. */
@NullMarked
package dev.fenceline.executor.export;

import org.jspecify.annotations.NullMarked;
