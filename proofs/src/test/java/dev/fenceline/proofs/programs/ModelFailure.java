package dev.fenceline.proofs.programs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.failure.Failure;
import java.util.concurrent.CancellationException;

/** What a failed event must report. */
final class ModelFailure {
  static final ModelFailure CANCEL = new ModelFailure(null);
  static final ModelFailure EITHER = new ModelFailure(null);

  private final Command origin;

  ModelFailure(Command origin) {
    this.origin = origin;
  }

  void check(Failure real) {
    if (origin != null) {
      assertThat(real.fault().cause()).as("G7: the cause").isSameAs(origin.cause);
      assertThat(real.origin()).isEqualTo(origin.queue.real.name());
      assertThat(real.originPosition()).isEqualTo(origin.queue.firstPosition + origin.index);
    } else if (this == CANCEL) {
      assertThat(real.fault().cause())
          .as("G7: the cause")
          .isInstanceOf(CancellationException.class);
    }
  }
}
