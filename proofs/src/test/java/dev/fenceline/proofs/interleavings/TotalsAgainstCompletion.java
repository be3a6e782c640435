package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** A command that finishes while the totals are read is never counted twice. */
final class TotalsAgainstCompletion extends SliceEndRace {
  @Override
  public List<Act> actors() {
    return List.of(rig.executor::totals, slice::completed);
  }

  @Override
  public void verify() {
    assertThat(rig.executor.totals().accepted()).isOne();
    assertThat(rig.executor.totals().finished()).isOne();
  }
}
