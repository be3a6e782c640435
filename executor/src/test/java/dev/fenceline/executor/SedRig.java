package dev.fenceline.executor;

import static dev.fenceline.device.sed.Output.on;

import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.Recording;
import dev.fenceline.device.sed.SedConfig;
import dev.fenceline.device.sed.SedDevice;
import dev.fenceline.device.sed.SedFault;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** A stepped SED behind an executor, with a recording. */
final class SedRig {
  static final SedConfig AB = SedConfig.of("a", "b");
  static final long FAR = 1_000_000_000;

  final Recording recording;
  final SedDevice sed;
  final WorkExecutor<Output> executor;

  SedRig(Rig rig, SedConfig config) {
    this(rig, config, Duration.ofMinutes(1));
  }

  SedRig(Rig rig, SedConfig config, Duration closeGracePeriod) {
    recording = Recording.of(config);
    sed = SedDevice.stepped(config, recording);
    executor = rig.build(rig.builder(sed).closeGracePeriod(closeGracePeriod));
  }

  /** Rising edges on a channel, one in each coarse cycle from a time on. */
  static List<Output> train(String channel, long first, int count) {
    return LongStream.range(0, count).mapToObj(i -> on(channel, first + 8 * i)).toList();
  }

  static SedFault faultOf(Call.Body call) {
    return (SedFault) Rig.failureOf(call).getCause();
  }

  SoftwareQueue<Output> open(String name, Output... outputs) {
    return open(name, ErrorPolicy.failFast(), outputs);
  }

  /** Returns once the outputs have been submitted, so that they are ahead of the next queue's. */
  SoftwareQueue<Output> open(String name, ErrorPolicy policy, Output... outputs) {
    SoftwareQueue<Output> queue = executor.queue(name).errorPolicy(policy).open();
    queue.enqueueAll(List.of(outputs));
    sed.advanceBy(0);
    return queue;
  }

  List<Long> fired() {
    return recording.firedOutputs().stream().map(Output::timestamp).toList();
  }
}
