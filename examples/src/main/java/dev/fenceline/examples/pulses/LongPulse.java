package dev.fenceline.examples.pulses;

import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.Recording;
import dev.fenceline.device.sed.SedConfig;
import dev.fenceline.device.sed.SedDevice;
import dev.fenceline.device.sed.Sequence;
import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.ErrorPolicy;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real user's program: one 100 µs pulse, in parallel with twenty rounds of short ones. */
final class LongPulse {
  static final SedConfig CONFIG = SedConfig.of("ttl4", "ttl5", "ttl6");

  private LongPulse() {}

  static List<Output> outputs() {
    Sequence s = Sequence.of(CONFIG).at(125_000);
    s.parallel(
        () -> s.pulse("ttl4", 100_000),
        () -> s.repeat(20, () -> s.pulse("ttl5", 1_000).delay(8_984).pulse("ttl6", 16)));
    return s.outputs();
  }

  /** Runs the program through an executor. It goes on after a fault, as the gateware would. */
  static Run runOn(SedConfig config) throws InterruptedException {
    Recording recording = Recording.of(config);
    SedDevice sed = SedDevice.stepped(config, recording);
    try (WorkExecutor<Output> executor = WorkExecutor.create(sed)) {
      SoftwareQueue<Output> queue =
          executor.queue("experiment").errorPolicy(ErrorPolicy.failAtBarrier()).open();
      queue.enqueueAll(outputs());
      sed.runToEnd();
      queue.synchronize();
    } catch (CommandFailedException failure) {
      return new Run(config, recording, failure);
    }
    return new Run(config, recording, null);
  }

  record Run(SedConfig config, Recording recording, @Nullable CommandFailedException failure) {
    String title() {
      return "%s: %d of %d edges fired"
          .formatted(config, recording.firedOutputs().size(), recording.slack().count());
    }
  }
}
