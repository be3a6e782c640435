package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.Priority;
import dev.fenceline.executor.Rig;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.SystemParker;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PriorityLenderTest {
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(1);
  private final AtomicInteger looks = new AtomicInteger();
  private final PriorityLender lender = new PriorityLender(looks::incrementAndGet, Runnable::run);

  @Test
  void aNewSourceTakesTheLoanFromTheLast() {
    QueueControl<Runnable> first = openWithWork();
    QueueControl<Runnable> second = openWithWork();
    lender.lendTo(first.record());
    assertThat(first.scheduled.high).isTrue();

    lender.lendTo(second.record());

    assertThat(first.scheduled.high).isFalse();
    assertThat(second.scheduled.high).isTrue();
  }

  @Test
  void aLenderThatHasWithdrawnHearsNoMoreOfATimeline() {
    Line watched = Line.timeline("watched", SystemParker.INSTANCE);
    Line left = Line.timeline("left", SystemParker.INSTANCE);
    lender.lendTo(left.at(1));
    lender.lendTo(watched.at(1));

    left.promise(1, openWithWork().record());
    assertThat(looks).hasValue(0);

    watched.promise(1, openWithWork().record());
    assertThat(looks).hasValue(1);
  }

  @Test
  void oneOfTwoLoansUpToTheSamePointMayBeTakenBack() {
    QueueControl<Runnable> source = openWithWork();
    new PriorityLender(() -> {}, Runnable::run).lendTo(source.record());
    lender.lendTo(source.record());

    lender.withdraw();

    assertThat(source.scheduled.high).isTrue();
  }

  private QueueControl<Runnable> openWithWork() {
    SoftwareQueue<Runnable> queue = rig.executor.newQueue("source");
    queue.enqueue(() -> {});
    return ExecutorInternals.stateOf(queue).control();
  }

  @Test
  void aTimelineThatIsLentToAgainIsWatchedAgain() {
    Line line = Line.timeline("frames", SystemParker.INSTANCE);
    Leaf value = line.at(1);
    lender.lendTo(value);
    lender.withdraw();
    lender.lendTo(value);

    line.promise(1, openWithWork().record());

    assertThat(looks).hasValue(1);
  }

  @Test
  void aWithdrawalTellsOnlyABorrowerThatStillHasTheWork() {
    List<Runnable> notices = new ArrayList<>();
    PriorityLender noting = new PriorityLender(() -> {}, notices::add);
    noting.lendTo(openWithWork().record());
    noting.lendTo(openWithWork().record());
    notices.clear();
    noting.withdraw();
    assertThat(notices).hasSize(1);

    noting.lendTo(openWithWork().record());
    rig.runDry();
    notices.clear();
    noting.withdraw();
    assertThat(notices).isEmpty();
  }

  @Test
  void allSourcesOfOneWaitAreLentToAtOnce() {
    SoftwareQueue<Runnable> first = rig.executor.newQueue("first");
    SoftwareQueue<Runnable> second = rig.executor.newQueue("second");
    first.enqueue(() -> {});
    second.enqueue(() -> {});
    SoftwareQueue<Runnable> high = rig.executor.queue("high").priority(Priority.HIGH).open();

    high.waitFor(Event.allOf(first.record(), second.record()));
    ExecutorInternals.stateOf(high).control().alert();

    assertThat(List.of(first, second))
        .allMatch(source -> ExecutorInternals.stateOf(source).control().scheduled.high);
  }

  @Test
  void aLenderThatHasWithdrawnLetsGoOfTheTimeline() {
    Line timeline = Line.timeline("left", SystemParker.INSTANCE);
    WeakReference<Line> left = new WeakReference<>(timeline);
    lender.lendTo(timeline.at(1));
    timeline = null;

    lender.withdraw();

    Rig.untilCollected(left);
  }
}
