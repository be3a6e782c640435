/** A pulse program that loses edges on a timed-output device, and how to find and cure that. */
@NullMarked
package dev.fenceline.examples.pulses;

import org.jspecify.annotations.NullMarked;
