/** Benchmarks, each beside its peer. {@link dev.fenceline.jmh.Bench} runs and compares them. */
@NullMarked
package dev.fenceline.jmh;

import org.jspecify.annotations.NullMarked;
