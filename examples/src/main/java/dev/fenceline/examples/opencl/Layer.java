package dev.fenceline.examples.opencl;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One dense layer of a model, with a ReLU. Its input is the sum of one or two vectors. */
final class Layer {
  static final String SOURCE =
      """
      kernel void dense(global const float* weights, int inputs,
                        global const float* in, global const float* more, global float* out) {
        int row = get_global_id(0);
        float sum = 0;
        for (int i = 0; i < inputs; i++) {
          sum += weights[row * inputs + i] * (more ? in[i] + more[i] : in[i]);
        }
        out[row] = fmax(sum, 0.0f);
      }
      """;

  final int inputs;
  final int outputs;
  final float[] weights;

  Layer(int inputs, int outputs, SplittableRandom random) {
    this.inputs = inputs;
    this.outputs = outputs;
    this.weights = new float[inputs * outputs];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = (float) (random.nextGaussian() * Math.sqrt(2.0 / inputs));
    }
  }

  /** What the kernel computes, in plain Java. */
  float[] apply(float[] in, float @Nullable [] more) {
    float[] out = new float[outputs];
    for (int row = 0; row < outputs; row++) {
      float sum = 0;
      for (int i = 0; i < inputs; i++) {
        sum += weights[row * inputs + i] * (more != null ? in[i] + more[i] : in[i]);
      }
      out[row] = Math.max(sum, 0);
    }
    return out;
  }
}
