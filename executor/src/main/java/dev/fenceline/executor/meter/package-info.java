/**
 * What is measured of a queue: its blocked time, its latencies, and events for the flight recorder.
 */
@NullMarked
package dev.fenceline.executor.meter;

import org.jspecify.annotations.NullMarked;
