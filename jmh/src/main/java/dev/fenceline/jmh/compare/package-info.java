/** Runs the scenarios beside their peers, and reports the ratios. */
@NullMarked
package dev.fenceline.jmh.compare;

import org.jspecify.annotations.NullMarked;
