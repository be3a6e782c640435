package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.device.Custodian;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.graph.Graph;
import dev.fenceline.executor.rig.SteppedDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each command is held from its enqueue, and dropped once if the device never takes it. */
class CustodianTest implements Custodian<String> {
  private final List<String> held = new ArrayList<>();

  @Override
  public void hold(String command) {
    if (command.equals("refused")) {
      throw new IllegalArgumentException(command);
    }
    held.add(command);
  }

  @Override
  public void drop(String command) {
    assertThat(held.remove(command)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"owned", "shared", "traced", "sites"})
  void aCallThatAddsNothingHoldsNothing(String kind) throws InterruptedException {
    SteppedExecutor<String> rig = start(kind);
    SoftwareQueue<String> queue = open(rig, kind, 4);
    queue.enqueueAll(List.of("a", "a"));

    assertThatIllegalArgumentException().isThrownBy(() -> queue.enqueue("refused"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> queue.enqueueAll(List.of("b", "refused")));
    queue.enqueue("c");
    assertThat(queue.tryEnqueue("d")).isTrue();
    assertThat(queue.tryEnqueue("full")).isFalse();
    assertThat(queue.tryEnqueue("full", Duration.ofMillis(1))).isFalse();
    Event unused = queue.closeAsync();
    assertThatIllegalStateException().isThrownBy(() -> queue.enqueue("closed"));
    assertThatIllegalStateException().isThrownBy(() -> queue.tryEnqueue("closed"));

    rig.runAll(1);
    assertThat(held).containsExactly("a", "a", "c", "d").isEqualTo(rig.device.ran);
  }

  @ParameterizedTest
  @ValueSource(strings = {"owned", "shared"})
  void skippedAndCancelledCommandsAreDroppedWhetherOfferedOrNot(String kind) {
    SteppedExecutor<String> rig = start(kind);
    SoftwareQueue<String> failing = open(rig, kind, 8);
    SoftwareQueue<String> cancelled = open(rig, kind, 8);
    failing.enqueueAll(List.of("ran", "!fails", "s1", "s2", "s3", "s4"));
    cancelled.enqueueAll(List.of("c1", "c2", "c3", "c4"));
    rig.dispatch();
    assertThat(held).hasSize(10);

    cancelled.cancel();
    rig.runAll(1);
    assertThat(held).containsExactly("ran", "!fails").isEqualTo(rig.device.ran);
  }

  private SteppedExecutor<String> start(String kind) {
    SteppedDevice<String> device = SteppedDevice.ofLabels(1, Trait.IN_ORDER);
    device.custodian = this;
    return new SteppedExecutor<>(
        options -> kind.equals("traced") ? options.trace(Trace.withCapacity(100)) : options,
        device);
  }

  private static SoftwareQueue<String> open(
      SteppedExecutor<String> rig, String kind, int capacity) {
    QueueBuilder<String> builder = rig.executor.queue(kind).capacity(capacity);
    return switch (kind) {
      case "shared" -> builder.shared().open();
      case "sites" -> builder.recordEnqueueSites().open();
      default -> builder.open();
    };
  }

  @Test
  void aQueueWithACustodianCanBeHandedOver() throws Exception {
    SteppedDevice<String> device = SteppedDevice.ofLabels(1);
    device.custodian = this;
    SoftwareQueue<String> handed =
        new SteppedExecutor<>(options -> options, device).executor.newQueue("q");
    handed.enqueue("first");

    handed.handOver();

    Call.start("next owner", () -> handed.enqueue("second")).join();
    assertThat(held).containsExactly("first", "second");
  }

  @Test
  void aLaunchHoldsItsNodesAndDropsThoseThatItSkips() {
    SteppedExecutor<String> rig = start("owned");
    SoftwareQueue<String> queue = open(rig, "owned", 4);
    Graph.Builder<String, String> builder = Graph.builder("g");
    builder.add("second", builder.add("first"));
    queue.enqueue("before");

    builder.build().launch(queue, "");
    assertThat(held).containsExactly("before", "first", "second");

    queue.cancel();
    assertThat(held).isEmpty();
  }
}
