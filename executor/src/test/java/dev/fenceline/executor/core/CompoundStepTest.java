package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.rig.Journal;
import dev.fenceline.executor.rig.Status;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.executor.trace.Note;
import java.util.List;
import org.junit.jupiter.api.Test;

class CompoundStepTest {
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(1);
  private final SoftwareQueue<Runnable> queue = rig.executor.newQueue("q");
  private final QueueState<Runnable> state = ExecutorInternals.stateOf(queue);
  private final Step step = new Step(state);

  @Test
  void itBeginsWhenDueHoldsItsQueueAndIsReleasedOnceAtItsEnd() {
    addBehindACommand();
    assertThat(step.hasBegun()).isFalse();

    rig.runDry();
    assertThat(step.hasBegun()).isTrue();
    assertThat(List.of(step.isStopped(), step.isGivenUp(), step.isLent())).containsOnly(false);
    assertThat(queue.record().isComplete()).isFalse();
    assertThat(step.releases).isZero();

    step.isOver = true;
    step.onNews();
    step.onNews();
    assertThat(queue.record().isComplete()).isTrue();
    assertThat(step.releases).isOne();
  }

  @Test
  void oneThatIsSkippedNeverBeginsAndIsReleasedToo() {
    addBehindACommand();

    queue.cancel();

    assertThat(step.hasBegun()).isFalse();
    assertThat(step.releases).isOne();
  }

  @Test
  void soIsOneBehindAWaitThatHoldsItsFailedQueue() {
    SoftwareQueue<Runnable> source = rig.executor.newQueue("source");
    source.waitFor(Timeline.create("never").at(1));
    queue.enqueue(new Journal().failing("failing"));
    queue.waitFor(source.record());
    add();

    rig.runDry();

    assertThat(queue.record().settled().isComplete()).isFalse();
    assertThat(step.releases).isOne();
  }

  @Test
  void soIsOneThatItsQueueRefuses() {
    queue.closeAsync();

    assertThatIllegalStateException().isThrownBy(this::add);

    assertThat(step.releases).isOne();
  }

  @Test
  void soIsOneThatFindsNoRoom() {
    while (queue.tryEnqueue(() -> {})) {}

    assertThat(Producer.of(state.control()).offer(Entry.ofDirective(step))).isNull();

    assertThat(step.releases).isOne();
  }

  @Test
  void aCancelThatLeavesNoPartOutDoesNotFailOneThatHasBegun() {
    add();
    Event end = queue.record();
    queue.cancel();

    step.isOver = true;
    step.onNews();

    assertThat(Status.of(end)).isEqualTo(Status.SUCCEEDED);
  }

  @Test
  void anErrorAsItAdvancesLosesTheDevice() {
    step.bug = new Error("bug");

    add();

    assertThat(rig.executor.lossCause()).containsSame(step.bug);
  }

  private void addBehindACommand() {
    queue.enqueue(() -> {});
    add();
  }

  private void add() {
    Producer.of(state.control()).add(Entry.ofDirective(step));
  }

  private static final class Step extends CompoundStep<Runnable> {
    boolean isOver;
    int releases;
    Error bug;

    Step(QueueState<Runnable> queue) {
      super(queue, "a step");
    }

    @Override
    protected boolean advance() {
      if (bug != null && !isStopped()) {
        throw bug;
      }
      return isOver;
    }

    @Override
    protected void release() {
      releases++;
    }

    @Override
    public List<Part> runningParts() {
      return List.of();
    }

    @Override
    public Note note() {
      return new Note("step", List.of(), null);
    }
  }
}
