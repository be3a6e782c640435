package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.SedConfig;
import dev.fenceline.device.sed.SedDevice;
import dev.fenceline.executor.SoftwareQueue;
import java.util.List;

/** G9: with a real worker and time standing still, placement alone wakes a producer and a check. */
final class FullQueueOnATimedDevice extends BlockingRace {
  private final SedDevice sed = SedDevice.stepped(SedConfig.of("a").withLanes(1).withDepth(2));
  private final SoftwareQueue<Output> queue = start(sed).queue("queue").capacity(1).open();

  @Override
  public List<Act> actors() {
    return List.of(
        () -> {
          queue.enqueue(Output.on("a", 8));
          queue.enqueue(Output.off("a", 16));
          queue.awaitConsumed();
        });
  }

  @Override
  public void verify() {
    assertThat(sed.slack().count()).isEqualTo(2);
  }
}
