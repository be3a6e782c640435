package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.event.WaitSources;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.Counter;
import dev.fenceline.queues.SlotAllocator;
import dev.fenceline.queues.SlotRing;
import dev.fenceline.queues.SystemParker;
import java.util.List;

/**
 * G6, G7, G10: a device that takes a grant and gives part back agrees with a freeze on what it may
 * run.
 */
public final class GrantAgainstFreeze extends Race {

  private final Epoch epoch = newEpoch();
  private long granted;
  private long frozenAt;

  static Epoch newEpoch() {
    return new Epoch(
        "queue",
        new Owner(
            new SingleProducerRing<>(new SlotRing<>(1, 0, new SlotAllocator()), new Counter(0)),
            SystemParker.INSTANCE),
        0,
        new WaitSources(0));
  }

  @Override
  public List<Act> actors() {
    return List.of(this::takeTwoAndReturnOne, () -> frozenAt = epoch.freeze());
  }

  private void takeTwoAndReturnOne() {
    granted = !epoch.grant(0, 2) ? 0 : epoch.tryReturnGrant(1, 2) ? 1 : 2;
  }

  @Override
  public void verify() {
    assertThat(frozenAt).isEqualTo(granted);
    assertThat(epoch.grant(granted, granted + 1)).isFalse();
  }
}
