package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.failure.FaultKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import org.junit.jupiter.api.Test;

/** Each order of the steps that race for an epoch, on one thread. */
class EpochTest {
  private final Epochs epochs =
      ExecutorInternals.stateOf(SteppedExecutor.ofLabels(1).executor.newQueue("q")).epochs;
  private final Epoch epoch = epochs.current();
  private final Failure stall = Failure.at("q", 3, Fault.of(FaultKind.STALLED, new Error()));

  @Test
  void aGrantThatIsGivenBackIsNotCountedAsBegun() {
    epoch.grant(0, 8);
    assertThat(epoch.granted()).isEqualTo(8);

    assertThat(epoch.tryReturnGrant(3, 8)).isTrue();
    epoch.stop(Fault.ofCancel());

    assertThat(epoch.failure().position()).isEqualTo(3);
  }

  @Test
  void aFrozenGrantCannotBeGivenBackOrExtended() {
    epoch.grant(0, 8);

    assertThat(epoch.freeze()).isEqualTo(8);

    assertThat(epoch.granted()).isEqualTo(~8L);
    assertThat(epoch.tryReturnGrant(3, 8)).isFalse();
    assertThat(epoch.grant(8, 9)).isFalse();
  }

  @Test
  void aCommandWhoseSuccessADeviceHasPassedOnCannotBeOverruled() {
    epoch.confirmUpTo(4);

    assertThat(epoch.tryOverrule(stall)).isFalse();
    assertThat(epoch.failure()).isNull();
  }

  @Test
  void norCanAStopFailIt() {
    epoch.confirmUpTo(4);

    epoch.stop(Fault.ofCancel());

    assertThat(epoch.failure().position()).isEqualTo(4);
  }

  @Test
  void theNextCommandCanBeAndThatStopsTheEpoch() {
    epoch.confirmUpTo(3);

    assertThat(epoch.tryOverrule(stall)).isTrue();
    epoch.confirmUpTo(4);

    assertThat(epoch.failureBefore(4)).isEqualTo(stall);
    assertThat(epoch.isStopped()).isTrue();
  }

  @Test
  void onlyTheFirstAbandonmentIsNews() {
    assertThat(epoch.tryAbandon()).isTrue();
    assertThat(epoch.tryAbandon()).isFalse();
  }

  @Test
  void onlyOneOfTwoResetsSucceeds() {
    EpochLink failed = epochs.latest();

    assertThat(epochs.reset(failed, 0)).isTrue();
    assertThat(epochs.reset(failed, 0)).isFalse();
  }

  @Test
  void aCommitReachesEachEpochBeforeItsPointAndLetsGoOfThoseThatHaveEnded() {
    Epoch second = startAnEpochAt(4);
    Epoch third = startAnEpochAt(6);

    epochs.commit(6);

    assertThat(second.granted()).isEqualTo(6);
    assertThat(epochs.oldest().epoch).isSameAs(third);
  }

  @Test
  void anEventAtItsVeryStartCoversNoneOfItsFailure() {
    Epoch second = startAnEpochAt(4);

    second.fail(stall); // It lies before the start if a stop came before the first slot.

    assertThat(second.failureBefore(4)).isNull();
    assertThat(second.failureBefore(5)).isSameAs(stall);
  }

  private Epoch startAnEpochAt(long position) {
    epochs.reset(epochs.latest(), position);
    epochs.start(epochs.latest(), position);
    return epochs.current();
  }
}
