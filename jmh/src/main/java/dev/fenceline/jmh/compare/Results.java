package dev.fenceline.jmh.compare;

import java.util.Arrays;

/** Every variant's figures, one for each round. */
interface Results {
  double[] of(Variant variant, Figure figure);

  default double median(Variant variant, Figure figure) {
    return medianOf(of(variant, figure));
  }

  static double medianOf(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
