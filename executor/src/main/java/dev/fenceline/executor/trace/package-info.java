/**
 * What is measured of a queue: blocked time, latencies, flight recorder events, and a trace with
 * its file.
 */
@NullMarked
package dev.fenceline.executor.trace;

import org.jspecify.annotations.NullMarked;
