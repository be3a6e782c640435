package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayDeque;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChildQueueTest {
  private static final List<Runnable> THREE = List.of(() -> {}, () -> {}, () -> {});

  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(1);
  private final QueueControl<Runnable> control =
      ExecutorInternals.stateOf(rig.executor.newQueue("child")).control();
  private final ChildQueue<Runnable> child = new ChildQueue<>(control, new ArrayDeque<>());

  @Test
  void eachOutcomeCountsWhatTheDeviceTookOfThatBatch() {
    send();
    assertThat(child.isBusy()).isTrue();
    assertThat(child.pollOutcome()).isNull();
    rig.runDry();
    assertThat(child.pollOutcome().taken()).isEqualTo(3);
    assertThat(child.isBusy()).isFalse();
    assertThat(child.nextPosition()).isEqualTo(3);

    send();
    child.cancelAnyBatch();
    assertThat(child.pollOutcome().taken()).isZero();

    send();
    rig.runDry();
    assertThat(child.pollOutcome().taken()).isEqualTo(3);
  }

  @Test
  void aLoanCanBeRepeatedAndIsTakenBackWhole() {
    send();
    child.setLent(true);
    child.setLent(true);
    assertThat(control.scheduled.high).isTrue();

    child.setLent(false);

    assertThat(control.scheduled.high).isFalse();
  }

  @Test
  void aClosedChildTakesNothing() {
    child.close();

    assertThat(child.trySend(THREE, index -> "label", () -> {})).isFalse();
  }

  @Test
  void aLoanEndsWithItsBatch() {
    send();
    child.setLent(true);
    rig.runDry();

    assertThat(child.pollOutcome()).isNotNull();

    control.loans().read();
    assertThat(control.loans().end()).isEqualTo(Loans.NONE);
  }

  @Test
  void aCancelThatCameTooLateForItsBatchSparesTheNext() {
    control.cancel();

    send();
    rig.runDry();

    assertThat(child.pollOutcome().taken()).isEqualTo(3);
  }

  @Test
  void aRefusalThatIsNeitherAFailureNorACloseIsPassedOn() {
    control.state.beginDraining();

    assertThatIllegalStateException().isThrownBy(this::send).withMessageContaining("draining");
  }

  @Test
  void aBatchWakesAThreadThatIsLingering() {
    send();
    rig.runner(0).step();
    assertThat(child.pollOutcome()).isNotNull();
    rig.runner(0).takeWakeUp();

    send();

    assertThat(rig.runner(0).hasNews()).isTrue();
  }

  private void send() {
    assertThat(child.trySend(THREE, index -> "label", () -> {})).isTrue();
  }
}
