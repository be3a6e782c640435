/**
 * A model of ARTIQ's scalable event dispatcher, which fires outputs at their timestamps.
 *
 * <p>Describe one with a {@link dev.fenceline.device.sed.SedConfig}, and write a program with a
 * {@link dev.fenceline.device.sed.Sequence}. Run it behind an executor on a {@link
 * dev.fenceline.device.sed.SedDevice}, or on one thread with a {@link
 * dev.fenceline.device.sed.Sed}. {@link dev.fenceline.device.sed.Analysis} and {@link
 * dev.fenceline.device.sed.Rehearsal} say beforehand what it would drop.
 *
 * <p>Times are in machine units, and eight of those make a coarse cycle. A value out of range, or
 * an unknown channel, is refused with an {@link java.lang.IllegalArgumentException}.
 */
@NullMarked
package dev.fenceline.device.sed;

import org.jspecify.annotations.NullMarked;
