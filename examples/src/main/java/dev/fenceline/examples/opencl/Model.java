package dev.fenceline.examples.opencl;

import java.util.SplittableRandom;

/**
 * A small model with random weights: a stem, two branches that follow it, and a head on their sum.
 */
record Model(Layer stem, Layer left, Layer right, Layer head) {
  static final int INPUTS = 64;
  static final int HIDDEN = 128;
  static final int OUTPUTS = 16;

  static Model random(SplittableRandom random) {
    return new Model(
        new Layer(INPUTS, HIDDEN, random),
        new Layer(HIDDEN, HIDDEN, random),
        new Layer(HIDDEN, HIDDEN, random),
        new Layer(HIDDEN, OUTPUTS, random));
  }

  /** In plain Java. */
  float[] apply(float[] input) {
    float[] hidden = stem.apply(input, null);
    return head.apply(left.apply(hidden, null), right.apply(hidden, null));
  }
}
