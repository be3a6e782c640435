/** Runs the scenarios beside their peers, and holds the results to their targets. */
@NullMarked
package dev.fenceline.jmh.compare;

import org.jspecify.annotations.NullMarked;
