package dev.fenceline.executor.programs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Priority;
import java.util.List;

/** A command that checks, as the device takes it, that it may run now. */
final class Command extends Slot implements Runnable {
  /** What it fails with, or null. */
  final Throwable cause;

  /** Commands of other queues that were fenced before this one was enqueued. */
  private final List<Command> fencedAhead;

  boolean taken;
  boolean finished;

  Command(ModelQueue queue, int offset, boolean fails, List<Command> fencedAhead) {
    super(queue, offset);
    this.cause = fails ? new IllegalStateException("failing " + this) : null;
    this.fencedAhead = fencedAhead;
  }

  @Override
  public void run() {
    assertThat(taken).as("G1: %s is taken twice", this).isFalse();
    assertThat(isToBeSkipped()).as("G7: %s is taken after a failure or cancel", this).isFalse();
    for (Slot other : queue.slots.subList(queue.over, queue.slots.size())) {
      if (other instanceof Command command && other.index > index) {
        assertThat(command.taken).as("G1: %s is taken after %s", this, other).isFalse();
      } else if (other instanceof HostCall call && other.index < index) {
        assertThat(call.ran || call.epoch != epoch).as("G1: %s passes its callback", this).isTrue();
      } else if (other instanceof Signalling signal && other.index < index) {
        assertThat(signal.timeline.at(1).isComplete())
            .as("G1: %s passes its signal", this)
            .isTrue();
      } else if (other instanceof Wait wait && other.index < index) {
        assertThat(
                wait.dropped
                    || wait.source.isOver()
                    || (wait.epoch != epoch && !wait.source.coversWork()))
            .as("G2: %s passes its wait", this)
            .isTrue();
      }
    }
    for (Command fenced : fencedAhead) {
      assertThat(fenced.taken || fenced.isToBeSkipped() || mayOutrank(fenced))
          .as("G4: %s passes %s", this, fenced)
          .isTrue();
    }
    taken = true;
  }

  /** Checks what its future failed with, or null. One that is in doubt has either outcome. */
  void checkFuture(Throwable thrown) {
    if (!taken) {
      assertThat(thrown).as("G12: the future of the skipped %s", this).isNotNull();
    } else if (cause != null && epoch.failedAt >= index) {
      assertThat(ModelFutures.chainOf(thrown)).as("G12: the future of %s", this).contains(cause);
    } else if (epoch.failedAt > index) {
      assertThat(thrown).as("G12: the future of %s", this).isNull();
    }
  }

  private boolean mayOutrank(Command other) {
    return queue.mayHaveBorrowed && other.queue.priority != Priority.HIGH;
  }

  /** Whether it is already certain never to be taken, if it has not been. */
  private boolean isToBeSkipped() {
    return dropped
        || index > epoch.firstReported
        || queue.slots.subList(0, index).stream()
            .anyMatch(
                slot ->
                    slot.epoch == epoch
                        && slot instanceof Wait wait
                        && (wait.dropped || wait.hasFailedSource()));
  }

  @Override
  boolean conclude() {
    if (dropped) {
      epoch.failAt(index, ModelFailure.CANCEL);
    }
    if (finished && epoch.failure != null) {
      queue.inDoubt++;
    } else if (finished && cause != null && queue.policy == Program.Policy.FAIL_FAST) {
      epoch.failAt(index, new ModelFailure(this));
    } else if (!taken && epoch.failure != null) {
      queue.skipped++;
      return true;
    }
    return finished;
  }
}
