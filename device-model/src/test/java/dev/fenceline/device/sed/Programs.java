package dev.fenceline.device.sed;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Sequences that several tests use. */
final class Programs {
  static final SedConfig TTL = SedConfig.of("ttl4", "ttl5", "ttl6");

  private Programs() {}

  static List<Output> longPulse() {
    Sequence s = Sequence.of(TTL).at(125_000);
    s.parallel(
        () -> s.pulse("ttl4", 100_000),
        () -> s.repeat(20, () -> s.pulse("ttl5", 1_000).delay(8_984).pulse("ttl6", 16)));
    return s.outputs();
  }

  /** Outputs that drift forward, with rewinds and shared cycles. Each has its index as its data. */
  static List<Output> random(SplittableRandom random, int count) {
    List<Output> outputs = new ArrayList<>();
    int rewind = 1 + random.nextInt(200);
    for (int i = 0; i < count; i++) {
      long timestamp = 1_000 + 6L * i + 4L * random.nextInt(rewind);
      outputs.add(new Output("ttl" + random.nextInt(4, 7), timestamp, random.nextInt(8) / 7, i));
    }
    return outputs;
  }
}
