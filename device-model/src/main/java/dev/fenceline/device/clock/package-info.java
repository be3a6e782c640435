/**
 * Device time. Each device counts from its own power-on, so a {@link
 * dev.fenceline.device.clock.Timestamp} knows its clock, and clocks are compared only through a
 * {@link dev.fenceline.device.clock.Correlation}, which answers in intervals.
 */
@NullMarked
package dev.fenceline.device.clock;

import org.jspecify.annotations.NullMarked;
