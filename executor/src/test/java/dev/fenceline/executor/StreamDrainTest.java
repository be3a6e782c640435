package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.core.StreamPace;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Deadline;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Flux;

/** A drain counts each stream that feeds one of its queues as accepted work. */
@Tag(Rig.HOST_ONLY)
class StreamDrainTest {
  private static final Duration AMPLE = Duration.ofHours(1);

  @RegisterExtension final Rig rig = new Rig();

  /** No stream here passes for silent, so a drain that returns has seen each one end. */
  private final WorkExecutor<Runnable> executor =
      rig.build(rig.builder(HostDevice.withQueues(2)).closeGracePeriod(AMPLE));

  private final SoftwareQueue<Runnable> first = executor.newQueue("first", 0);
  private final SoftwareQueue<Runnable> second =
      executor.queue("second").hardwareQueue(1).capacity(4).shared().open();
  private final AtomicInteger arrived = new AtomicInteger();
  private final Runnable item = arrived::incrementAndGet;

  /** The outside's items come first, and the queue has room for three unless it is full. */
  @ParameterizedTest
  @CsvSource({
    "false, true, 0",
    "false, false, 0",
    "false, false, 3",
    "true, true, 0",
    "true, false, 3"
  })
  void whatCommandsPublishArrivesThoughThePublisherBuffersIt(
      boolean hasOwnThreads, boolean isFull, int fromOutside) throws Exception {
    Gate gate = rig.hold(second);
    second.enqueueAll(Collections.nCopies(isFull ? 3 : 0, Rig.NO_OP));
    SubmissionPublisher<Runnable> publisher =
        hasOwnThreads ? new SubmissionPublisher<>() : new SubmissionPublisher<>(Runnable::run, 256);
    CompletableFuture<Void> streamed = subscribe(publisher, second);
    Collections.nCopies(fromOutside, item).forEach(publisher::submit);
    first.enqueueAll(Collections.nCopies(100, () -> publisher.submit(item)));
    first.enqueue(publisher::close);
    first.synchronize();

    Call drain = startDraining();
    gate.open();
    drain.join();

    assertThat(streamed).isCompleted();
    assertThat(arrived).hasValue(100 + fromOutside);
  }

  @Test
  void aPublisherWhoseThreadHasNotEvenSubscribedIsAwaited() throws Exception {
    CompletableFuture<Void> mayDeliver = new CompletableFuture<>();
    Executor late =
        task -> {
          CompletableFuture<?> unused = mayDeliver.thenRunAsync(task);
        };
    SubmissionPublisher<Runnable> publisher = new SubmissionPublisher<>(late, 16);
    CompletableFuture<?> unused =
        subscribe(publisher, second).thenRun(() -> second.enqueue(rig.step("after the stream")));
    first.enqueueAll(Collections.nCopies(10, () -> publisher.submit(item)));
    first.enqueue(publisher::close);

    Call drain = Call.looking(() -> assertThat(executor.drain(AMPLE)).isTrue());
    mayDeliver.complete(null);
    drain.join();

    assertThat(arrived).hasValue(10);
    assertThat(rig.ran).containsExactly("after the stream");
  }

  @Test
  void aCommandMayBeginAStreamDuringTheDrain() throws Exception {
    Gate gate = rig.hold(first);
    SubmissionPublisher<Runnable> publisher = new SubmissionPublisher<>();
    first.enqueue(() -> publisher.subscribe(second.asSubscriber()));
    Call drain = startDraining();
    gate.open();
    drain.awaitMoreLooks();

    Collections.nCopies(10, item).forEach(publisher::submit);
    publisher.close();
    drain.join();

    assertThat(arrived).hasValue(10);
  }

  @Test
  void theItemsThatASubscriberHoldsAreAcceptedWork() throws Exception {
    Gate gate = rig.hold(second);
    SubmissionPublisher<Runnable> publisher = new SubmissionPublisher<>(Runnable::run, 4);
    CompletableFuture<Void> streamed = subscribe(publisher, second);
    second.enqueueAll(Collections.nCopies(3, Rig.NO_OP)); // This takes the subscriber's room.
    Collections.nCopies(2, item).forEach(publisher::submit);

    Call drain = startDraining();
    publisher.close();
    gate.open();
    drain.join();

    assertThat(streamed).isCompleted();
    assertThat(arrived).hasValue(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theStreamOfAClosedOrCancelledQueueIsNotAwaited(boolean isCancelled) {
    new SubmissionPublisher<Runnable>(Runnable::run, 4).subscribe(second.asSubscriber());
    if (isCancelled) {
      second.cancel();
    } else {
      second.close();
    }

    assertThat(executor.drain(AMPLE)).isTrue();
    assertThatThrownBy(subscribe(new SubmissionPublisher<>(), first)::join)
        .rootCause()
        .hasMessageContaining("closed");
  }

  @Test
  @Tag(Rig.LENGTHY)
  void anEndlessStreamIsCutShortAndItsItemsStillRun() throws Exception {
    Gate gate = rig.hold(second);
    QueueSubscriber<Runnable> subscriber = second.asSubscriber();
    CompletableFuture<Void> streamed = subscriber.completion();
    SoftwareQueue<Runnable> next = executor.queue("next").hardwareQueue(1).shared().open();
    Runnable feedsAnother = () -> next.enqueue(item);
    JdkFlowAdapter.publisherToFlowPublisher(Flux.just(feedsAnother).repeat()).subscribe(subscriber);
    gate.open();

    assertThat(executor.drain(Duration.ofSeconds(8))).isFalse();

    assertThatThrownBy(streamed::join).rootCause().hasMessageContaining("in time for a drain");
    assertThat(executor.abort()).isEmpty();
    assertThat(arrived)
        .hasPositiveValue()
        .hasValue((int) second.stats().accepted() - 1); // But for the gate.
  }

  /** The stream was granted the whole queue before the drain, and its first item is slow. */
  @Test
  @Tag(Rig.LENGTHY)
  void itemsThatASlowQueueCouldNotRunAreNeverAdded() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().open();
    SubmissionPublisher<Runnable> publisher = new SubmissionPublisher<>(Runnable::run, 2048);
    CompletableFuture<Void> streamed = subscribe(publisher, queue);
    Deadline end = limit(queue, Duration.ofSeconds(2));
    Gate slow = rig.gate();

    publisher.submit(slow);
    Rig.until(Deadline.after(Duration.ofMillis(700))::hasPassed);
    Collections.nCopies(900, item).forEach(publisher::submit);
    Rig.until(end::hasPassed);
    slow.open();

    assertThatThrownBy(streamed::join).hasMessageContaining("in time for a drain");
    assertThat(arrived).hasValue(0);
  }

  @Test
  void aSlowQueueIsRememberedAndAStreamThatHasEndedIsNotPaced() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().open();
    SubmissionPublisher<Runnable> publisher = new SubmissionPublisher<>(Runnable::run, 2048);
    CompletableFuture<Void> streamed = subscribe(publisher, queue);
    limit(queue, Duration.ofSeconds(60));
    Gate slow = rig.gate();
    publisher.submit(slow);
    Rig.until(Deadline.after(Duration.ofMillis(200))::hasPassed);
    slow.open();
    queue.synchronize();
    Gate gate = rig.hold(queue);

    Collections.nCopies(900, item).forEach(publisher::submit);

    // An item takes 0.1 s on average or longer, and the margin leaves 30 s.
    assertThat(queue.stats().accepted()).isBetween(3L, 302L);
    publisher.close();
    Rig.until(() -> queue.stats().accepted() == 902);
    gate.open();
    streamed.join();
    assertThat(arrived).hasValue(900);
  }

  @Test
  void anItemThatHasTimeIsAddedAtOnceSoThatACloseMayFollow() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().open();
    Gate gate = rig.hold(queue);
    SubmissionPublisher<Runnable> publisher = new SubmissionPublisher<>(Runnable::run, 2048);
    CompletableFuture<Void> streamed = subscribe(publisher, queue);
    limit(queue, Duration.ofDays(1));

    Collections.nCopies(500, item).forEach(publisher::submit);

    assertThat(queue.stats().accepted()).isEqualTo(501);
    publisher.close();
    queue.closeAsync();
    gate.open();
    streamed.join();
    assertThat(arrived).hasValue(500);
  }

  @ParameterizedTest
  @CsvSource({"close, false", "close, true", "cancel, false", "cancel, true"})
  void aStreamWhoseQueueStopsDuringTheDrainMakesItFail(String how, boolean isObserved)
      throws Exception {
    Gate gate = rig.hold(first);
    QueueSubscriber<Runnable> subscriber = second.asSubscriber();
    new SubmissionPublisher<Runnable>(Runnable::run, 4).subscribe(subscriber);
    if (isObserved) {
      CompletableFuture<?> unused = subscriber.completion();
    }
    first.enqueue(how.equals("close") ? second::closeAsync : second::cancel);
    Call drain = Call.start("drain", () -> assertThat(executor.drain(AMPLE)).isFalse());
    Rig.until(() -> drain.isIn("awaitQuiet"));

    gate.open();
    drain.join();
  }

  @Test
  void theDemandCountsHeldItemsAndFallsWithTheTimeThatIsLeft() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").capacity(1024).shared().open();
    Gate gate = rig.hold(queue);
    SubmissionPublisher<Runnable> publisher = new SubmissionPublisher<>(Runnable::run, 2048);
    QueueSubscriber<Runnable> subscriber = queue.asSubscriber();
    Deadline end = limit(queue, Duration.ofSeconds(1), AMPLE); // A further drain changes nothing.
    StreamPace pace = new StreamPace(ExecutorInternals.stateOf(queue));
    Rig.until(() -> end.fractionLeft() <= 0.55);

    publisher.subscribe(subscriber);
    Collections.nCopies(1100, item).forEach(publisher::submit);

    if (publisher.hasSubscribers()) { // A long pause of this thread uses up the stream's time.
      int delivered = 1100 - publisher.estimateMaximumLag();
      assertThat(delivered).isBetween(1023 - pace.slotsNotToAskFor(), 512);
    }
    Rig.until(() -> pace.isTimeUp(false));
    assertThat(end.fractionLeft()).isLessThanOrEqualTo(0.101);
    gate.open();
  }

  @Test
  void anItemIsNotBegunOnceTwoInARowHaveTakenLongerThanIsLeft() {
    StreamPace pace = new StreamPace(ExecutorInternals.stateOf(second));
    Runnable longWait =
        () -> {
          pace.beginWait(0);
          pace.endWait(AMPLE.toNanos());
        };
    longWait.run(); // A wait that ended before the drain does not count.
    limit(second, AMPLE);

    longWait.run();
    assertThat(pace.mayAdd()).isTrue();
    assertThat(pace.isTimeUp(true)).isFalse();
    longWait.run();
    assertThat(pace.mayAdd()).isFalse();
    assertThat(pace.isTimeUp(false)).isFalse();
    assertThat(pace.isTimeUp(true)).isTrue();
  }

  /** The two queues share a hardware queue, so no item runs until the command has returned. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommandMayPublishAsMuchAsFitsWhileItHoldsUpTheItems(boolean hasOwnThreads)
      throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").hardwareQueue(0).shared().open();
    Executor delivery = hasOwnThreads ? task -> new Thread(task).start() : Runnable::run;
    SubmissionPublisher<Runnable> publisher = new SubmissionPublisher<>(delivery, 4);
    Gate gate = rig.hold(first);
    first.enqueue(
        () -> {
          publisher.subscribe(queue.asSubscriber());
          Collections.nCopies(1000, item).forEach(publisher::submit);
          publisher.close();
          if (!hasOwnThreads) {
            queue.closeAsync();
          }
        });

    Call drain = startDraining();
    gate.open();
    drain.join();

    assertThat(arrived).hasValue(1000);
  }

  @Test
  void aStreamThatFailsMakesTheDrainFail() throws Exception {
    SubmissionPublisher<Runnable> publisher = new SubmissionPublisher<>(Runnable::run, 4);
    CompletableFuture<Void> streamed = subscribe(publisher, second);
    Call drain = Call.looking(() -> assertThat(executor.drain(AMPLE)).isFalse());

    publisher.closeExceptionally(new IllegalArgumentException("bad input"));
    drain.join();

    assertThatThrownBy(streamed::join).hasMessageContaining("bad input");
  }

  @Test
  void heldItemsAreAddedWhileThePublisherIsBlockedInARequest() throws Exception {
    Gate gate = rig.hold(second);
    Gate source = rig.gate();
    QueueSubscriber<Runnable> subscriber = second.asSubscriber();
    AtomicInteger requests = new AtomicInteger();
    Flow.Subscription blocking =
        new Flow.Subscription() {
          @Override
          public void request(long items) {
            if (requests.incrementAndGet() == 1) {
              second.enqueueAll(Collections.nCopies(3, Rig.NO_OP)); // This takes the room.
              Collections.nCopies(2, item).forEach(subscriber::onNext);
              source.run();
            }
          }

          @Override
          public void cancel() {}
        };
    Call publisher = Call.start("publisher", () -> subscriber.onSubscribe(blocking));
    source.awaitEntered();

    gate.open();

    Rig.until(() -> arrived.get() == 2);
    source.open();
    publisher.join();
  }

  @Test
  void heldItemsThatAClosedQueueRefusesMakeTheDrainFail() throws Exception {
    Gate gate = rig.hold(second);
    SubmissionPublisher<Runnable> publisher = new SubmissionPublisher<>(Runnable::run, 4);
    CompletableFuture<Void> streamed = subscribe(publisher, second);
    second.enqueueAll(Collections.nCopies(3, Rig.NO_OP));
    publisher.submit(item);
    publisher.close();
    Call drain = Call.start("drain", () -> assertThat(executor.drain(AMPLE)).isFalse());
    Rig.until(() -> drain.isIn("awaitQuiet"));

    second.closeAsync();
    gate.open();
    drain.join();

    assertThat(streamed).isCompletedExceptionally();
  }

  @Test
  void aQueueThatIsClosedRightAfterItsStreamGetsTheItemsThatAHelperWasAdding() throws Exception {
    Gate adding = rig.gate();
    UnaryOperator<Runnable> decorator =
        task -> {
          if (Thread.currentThread().getName().contains("helper")) {
            adding.run();
          }
          return task;
        };
    SoftwareQueue<Runnable> queue =
        rig.build(rig.builder(HostDevice.withQueues(1)).taskDecorator(decorator))
            .queue("q")
            .capacity(4)
            .shared()
            .open();
    Gate gate = rig.hold(queue);
    SubmissionPublisher<Runnable> publisher = new SubmissionPublisher<>(Runnable::run, 4);
    CompletableFuture<Void> streamed = subscribe(publisher, queue);
    queue.enqueueAll(Collections.nCopies(3, Rig.NO_OP)); // This takes the room.
    Collections.nCopies(2, item).forEach(publisher::submit);
    gate.open();
    adding.awaitEntered();
    queue.synchronize();

    Call end =
        Call.start(
            "publisher",
            () -> {
              publisher.close();
              queue.closeAsync();
            });
    Rig.until(() -> end.isDone() || end.isIn("onComplete"));
    adding.open();
    end.join();

    streamed.join();
    assertThat(arrived).hasValue(2);
  }

  @Test
  void theShorterOfTwoDrainsLimitsTheStreams() throws Exception {
    QueueSubscriber<Runnable> subscriber = second.asSubscriber();
    Call longer = Call.looking(() -> assertThat(executor.drain(AMPLE)).isFalse());

    assertThat(executor.drain(Duration.ZERO)).isFalse();
    longer.join();

    assertThat(new StreamPace(ExecutorInternals.stateOf(second)).isTimeUp(true)).isTrue();
    assertThatThrownBy(subscriber.completion()::join).rootCause().hasMessageContaining("close");
  }

  /** The period is the grace period or half of the time left, and a second at least. */
  @ParameterizedTest
  @CsvSource({"PT5S, PT1H, PT5S", "PT0S, PT1H, PT1S", "PT1H, PT1H, PT30M"})
  void aSilentStreamIsClosedAndFailsTheDrainSinceItMayHoldItems(
      Duration grace, Duration timeout, Duration period) throws Exception {
    SteppedExecutor<Runnable> stepped =
        SteppedExecutor.ofHost(options -> options.closeGracePeriod(grace), 1);
    SubmissionPublisher<Runnable> publisher = new SubmissionPublisher<>(Runnable::run, 4);
    CompletableFuture<Void> streamed = subscribe(publisher, stepped.executor.newQueue("q"));
    long nearly = period.toNanos() / 10 * 9;
    Call drain = Call.looking(() -> assertThat(stepped.executor.drain(timeout)).isFalse());

    stepped.advance(nearly);
    drain.awaitMoreLooks();
    publisher.submit(item);
    stepped.runDry();
    drain.awaitMoreLooks();
    stepped.advance(nearly);
    drain.awaitMoreLooks();
    stepped.advance(period.toNanos() - nearly);
    drain.join();

    assertThat(arrived).hasValue(1);
    assertThatThrownBy(streamed::join).rootCause().hasMessageContaining("closed");
  }

  private static CompletableFuture<Void> subscribe(
      SubmissionPublisher<Runnable> publisher, SoftwareQueue<Runnable> queue) {
    QueueSubscriber<Runnable> subscriber = queue.asSubscriber();
    publisher.subscribe(subscriber);
    return subscriber.completion();
  }

  /** Paces the queue's streams as drains with those timeouts would. Returns the first deadline. */
  private static Deadline limit(SoftwareQueue<Runnable> queue, Duration... timeouts) {
    List<Deadline> deadlines = Stream.of(timeouts).map(Deadline::after).toList();
    deadlines.forEach(ExecutorInternals.stateOf(queue).futures::beginDraining);
    return deadlines.get(0);
  }

  private Call startDraining() {
    Call drain = Call.start("drain", () -> assertThat(executor.drain(AMPLE)).isTrue());
    Rig.until(() -> drain.isIn("await") || drain.isIn("awaitQuiet"));
    return drain;
  }
}
