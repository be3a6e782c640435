package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.executor.trace.Note;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class DirectivesTest {

  private final Directives directives = new Directives();
  private final List<Long> skipped = new ArrayList<>();

  @Test
  void aStepIsBehindOnlyThePositionsBeforeItsOwn() {
    addSteps(5);

    assertThat(directives.hasStepAfter(4)).isTrue();
    assertThat(directives.hasStepAfter(5)).isFalse();
  }

  @Test
  void aReaderStopsBeforeItsEndAndGoesOnFromThere() {
    addSteps(1, 2, 3);
    Directives.Reader reader = directives.new Reader();
    List<Long> read = new ArrayList<>();

    reader.readUpTo(2, placed -> read.add(placed.position()));
    assertThat(read).containsExactly(1L);

    reader.readUpTo(4, placed -> read.add(placed.position()));
    assertThat(read).containsExactly(1L, 2L, 3L);
  }

  @Test
  void eachSkippedStepBehindTheFirstIsToldOnceAndOnlyOnceItIsPublished() {
    QueueState<String> queue =
        ExecutorInternals.stateOf(SteppedExecutor.ofLabels(1).executor.newQueue("q"));
    queue.control().cancel();
    EpochLink cancelled = queue.epochs.latest();
    addSteps(0, 1, 2, 3);

    directives.reportSkipped(cancelled, 3);
    assertThat(skipped).containsExactly(1L, 2L);

    directives.removeFirst();
    directives.reportSkipped(cancelled, 4);
    assertThat(skipped).containsExactly(1L, 2L, 3L);
  }

  private void addSteps(long... positions) {
    for (long position : positions) {
      directives.add(position, new Step(() -> skipped.add(position)));
    }
  }

  private record Step(Runnable whenSkipped) implements HostStep {
    @Override
    public void onSkipped(Failure failure) {
      whenSkipped.run();
    }

    @Override
    public boolean tryPass(Epoch epoch, long position, boolean isDue) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Leaf obstacle(Epoch epoch, long position, Predicate<Leaf> test) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Note note() {
      throw new UnsupportedOperationException();
    }
  }
}
