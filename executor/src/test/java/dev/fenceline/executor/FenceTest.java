package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FenceTest {
  @RegisterExtension final Rig rig = new Rig();

  private final SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(2);
  private final SoftwareQueue<String> a = stepped.executor.newQueue("a", 0);
  private final SoftwareQueue<String> b = stepped.executor.newQueue("b", 0);

  @ParameterizedTest
  @ValueSource(ints = {1, 3000})
  void aLaterCommandThatNeverEndsDoesNotPassAFence(int undispatched) throws Exception {
    WorkExecutor<Runnable> executor = rig.start(1);
    SoftwareQueue<Runnable> first = executor.newQueue("A");
    SoftwareQueue<Runnable> second = executor.newQueue("B");
    Gate gate = rig.hold(first);
    IntStream.range(0, undispatched).forEach(i -> first.enqueue(rig.step("a")));
    Event fence = first.fence();
    second.enqueue(rig.step("b"));
    Gate endless = rig.gate();
    second.enqueue(endless);

    gate.open();
    fence.synchronize();
    endless.awaitEntered();
    assertThat(rig.ran.indexOf("b")).isEqualTo(undispatched);
  }

  @Test
  void fencesAreServedInTheOrderMade() {
    List<String> expected = new ArrayList<>();
    for (SoftwareQueue<String> queue : List.of(a, b, a, b, a)) {
      SteppedExecutor.fill(queue, 50);
      queue.fence();
      expected.addAll(Collections.nCopies(50, queue.name()));
    }
    stepped.runAll(10_000);
    assertThat(stepped.device.ran).isEqualTo(expected);
  }

  @Test
  void recordClaimsNothing() {
    SteppedExecutor.fill(a, 1000);
    a.record();
    assertThat(placeOfLaterCommand()).isLessThan(10);
  }

  @Test
  void aSynchronizeClaimsAsAFenceDoes() throws Exception {
    SteppedExecutor.fill(a, 1000);
    Call waiter = Call.blocked(a::synchronize);

    assertThat(placeOfLaterCommand()).isEqualTo(1000);
    waiter.join();
  }

  @Test
  void aRecordedPointEndsOneBatchAndNoneALapLater() {
    SoftwareQueue<String> small =
        stepped.executor.queue("small").hardwareQueue(1).capacity(64).exclusive().open();
    small.enqueue("marked");
    small.record();
    SteppedExecutor.fill(small, 61);
    stepped.runDry();

    SteppedExecutor.fill(small, 8);
    stepped.dispatch();

    assertThat(stepped.hardware(1).batches).map(Batch::size).containsExactly(8);
  }

  @Test
  void aTimeoutWithdrawsTheClaim() throws Exception {
    SteppedExecutor.fill(a, 1000);
    assertThat(a.synchronize(Duration.ofNanos(1))).isFalse();
    assertThat(stepped.executor.synchronize(Duration.ofNanos(1))).isFalse();
    assertThat(placeOfLaterCommand()).isLessThan(10);
  }

  @Test
  void anInterruptWithdrawsTheClaim() throws Exception {
    SteppedExecutor.fill(a, 1000);
    Call waiter = Call.blocked(a::synchronize);
    waiter.thread.interrupt();
    assertThat(waiter.thrown()).isInstanceOf(InterruptedException.class);
    assertThat(placeOfLaterCommand()).isLessThan(10);
  }

  @Test
  void aTimeoutLeavesAnotherCallersClaimOnTheSamePoint() throws Exception {
    SteppedExecutor.fill(a, 1000);
    assertThat(a.synchronize(Duration.ofNanos(1))).isFalse();
    a.fence();
    assertThat(a.synchronize(Duration.ofNanos(1))).isFalse();
    assertThat(placeOfLaterCommand()).isEqualTo(1000);
  }

  @Test
  void aClaimRestsDuringAWaitAndThenHoldsAgain() {
    SoftwareQueue<String> source = stepped.executor.newQueue("source", 1);
    source.enqueue("source");
    a.waitFor(source.record());
    SteppedExecutor.fill(a, 100);
    a.fence();
    b.enqueue("early");
    stepped.runAll(10_000);
    assertThat(stepped.device.ran).containsExactly("early");

    stepped.hardware(1).runNext();
    assertThat(placeOfLaterCommand()).isEqualTo(102);
  }

  @Test
  void aRestingClaimIsBackInForceAsSoonAsItsSourceIsSeenToComplete() {
    SoftwareQueue<String> source = stepped.executor.newQueue("source", 1);
    source.enqueue("source");
    Event event = source.record();
    // The earliest waiter on the point runs before the held queue hears of it.
    source
        .control()
        .state
        .progress
        .settled
        .whenReached(
            1,
            () -> {
              b.enqueue("later");
              stepped.dispatch();
            });
    a.waitFor(event);
    SteppedExecutor.fill(a, 10);
    a.fence();
    b.enqueue("early");
    stepped.runAll(10_000);

    stepped.hardware(1).runNext();
    stepped.runAll(10_000);
    assertThat(stepped.device.ran).hasSize(13).endsWith("later");
  }

  @Test
  void aClaimDoesNotRestOnAWaitThatWasCancelledInMidRound() {
    SoftwareQueue<String> source = stepped.executor.newQueue("source", 1);
    source.enqueue("source");
    a.waitFor(source.record());
    a.fence();
    stepped.executor.newQueue("other", 0).enqueue("other");
    b.enqueue("early");
    stepped.hardware(0).onOffer =
        () -> {
          stepped.hardware(0).onOffer = () -> {};
          a.cancel();
          a.reset();
          a.enqueue("fenced");
          a.fence();
          b.enqueue("later");
        };
    stepped.runAll(10_000);
    assertThat(stepped.device.ran).containsSubsequence("fenced", "later");
  }

  @Test
  void theExecutorsSynchronizeCoversEveryQueueAndNothingLater() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(2);
    SoftwareQueue<Runnable> first = executor.newQueue("A", 0);
    SoftwareQueue<Runnable> second = executor.newQueue("B", 1);
    List<Gate> gates = List.of(rig.hold(first), rig.hold(second));
    IntStream.range(0, 100).forEach(i -> second.enqueue(rig.step("b")));
    Call waiter = Call.blocked(executor::synchronize);
    first.enqueue(rig.gate());
    executor.newQueue("later", 1).enqueue(rig.gate());

    gates.forEach(Gate::open);
    waiter.join();
    assertThat(rig.ran).hasSize(100);
  }

  private int placeOfLaterCommand() {
    b.enqueue("later");
    stepped.runAll(10_000);
    assertThat(stepped.device.ran).contains("later");
    return stepped.device.ran.indexOf("later");
  }

  @Test
  void queuesThatAFenceHeldBackRunInTheOrderInWhichTheyCame() {
    SteppedExecutor<String> host = SteppedExecutor.ofLabels(1, Trait.IN_ORDER, Trait.RUNS_INLINE);
    List<SoftwareQueue<String>> later =
        Stream.of("x", "y", "z").map(host.executor::newQueue).toList();
    SoftwareQueue<String> fenced = host.executor.queue("f").maxInFlight(1).open();
    SteppedExecutor.fill(fenced, 3);
    fenced.fence();
    later.forEach(queue -> SteppedExecutor.fill(queue, 1));

    host.runDry();

    assertThat(String.join("", host.device.ran)).isEqualTo("fffxyz");
  }

  @ParameterizedTest
  @EnumSource
  void aQueueBehindAFenceGetsNoFurtherTurnUntilThatIsServed(Priority priority) {
    SteppedExecutor<String> driver = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> fenced = driver.executor.queue("fenced").priority(priority).open();
    SteppedExecutor.fill(fenced, 10);
    fenced.fence();
    driver.executor.queue("later").priority(priority).open().enqueue("later");
    driver.dispatch();
    AtomicInteger turns = new AtomicInteger();
    driver.onClockRead = turns::incrementAndGet;

    driver.device.host.wake(0);
    driver.dispatch();

    assertThat(turns).as("only the fenced queue asks for the time").hasValueLessThan(2);
  }
}
