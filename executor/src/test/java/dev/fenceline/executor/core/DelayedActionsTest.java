package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.HardwareQueue;
import dev.fenceline.queues.SystemParker;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DelayedActionsTest {
  private final List<String> ran = new ArrayList<>();
  private long now = 5_000_000;
  private final Worker worker = new Worker(() -> now, SystemParker.INSTANCE);
  private final DelayedActions actions = new DelayedActions(worker, () -> now);

  @Test
  void aLaterActionNeitherHastensNorDelaysAnEarlierOne() {
    actions.execute(() -> ran.add("first"));
    assertThat(worker.step()).isEqualTo(1_000_000);

    now += 400_000;
    actions.execute(() -> ran.add("second"));
    assertThat(worker.step()).isEqualTo(600_000);
    assertThat(ran).isEmpty();

    now += 600_000;
    assertThat(worker.step()).isEqualTo(1_000_000);
    assertThat(ran).containsExactly("first");

    now += 1_000_000;
    assertThat(worker.step()).isEqualTo(HardwareQueue.NEVER);
    assertThat(ran).containsExactly("first", "second");
  }

  @Test
  void aWorkerThatEndsDropsItsActionsAtEveryStage() {
    actions.execute(() -> ran.add("timed"));
    assertThat(worker.step()).isEqualTo(1_000_000);
    actions.execute(() -> ran.add("added"));

    worker.stop();
    worker.detach();
    actions.execute(() -> ran.add("late"));

    now += 1_000_000;
    assertThat(worker.step()).isEqualTo(HardwareQueue.NEVER);
    assertThat(ran).isEmpty();
  }
}
