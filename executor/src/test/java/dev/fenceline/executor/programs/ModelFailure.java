package dev.fenceline.executor.programs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.failure.Failure;
import java.util.concurrent.CancellationException;

/** What a failed event must report. */
final class ModelFailure {
  static final ModelFailure CANCEL = new ModelFailure((Command) null);
  static final ModelFailure EITHER = new ModelFailure((Command) null);

  private final Command origin;
  private final Throwable cause;

  ModelFailure(Command origin) {
    this.origin = origin;
    this.cause = origin == null ? null : origin.cause;
  }

  /** A failure that began in no queue. */
  ModelFailure(Throwable cause) {
    this.origin = null;
    this.cause = cause;
  }

  void check(Failure real) {
    if (cause != null) {
      assertThat(real.fault().cause()).as("G7: the cause").isSameAs(cause);
    }
    if (origin != null) {
      assertThat(real.origin()).isEqualTo(origin.queue.real.name());
      assertThat(real.originPosition()).isEqualTo(origin.queue.firstPosition + origin.index);
    } else if (this == CANCEL) {
      assertThat(real.fault().cause())
          .as("G7: the cause")
          .isInstanceOf(CancellationException.class);
    }
  }
}
