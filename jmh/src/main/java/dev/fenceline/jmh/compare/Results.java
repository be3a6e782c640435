package dev.fenceline.jmh.compare;

import java.util.Arrays;

/** Every entrant's figures, one for each round. */
interface Results {
  double[] of(Entrant entrant, Figure figure);

  default double median(Entrant entrant, Figure figure) {
    return medianOf(of(entrant, figure));
  }

  static double medianOf(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
