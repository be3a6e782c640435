/** The benchmarks of the comparison. Each checks at its end that every command ran. */
@NullMarked
package dev.fenceline.jmh.scenarios;

import org.jspecify.annotations.NullMarked;
