package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

@Tag(Rig.HOST_ONLY)
class SubscriberTest {
  @RegisterExtension final Rig rig = new Rig();
  private final WorkExecutor<Runnable> executor = rig.start(1);
  private final Demand demand = new Demand();
  private final Timeline go = Timeline.create("go");

  private static final class Demand implements Flow.Subscription {
    final AtomicLong requested = new AtomicLong();
    volatile boolean isCancelled;

    @Override
    public void request(long count) {
      requested.addAndGet(count);
    }

    @Override
    public void cancel() {
      isCancelled = true;
    }
  }

  @Test
  void anErrorThatCannotBePrintedStillReachesTheFuture() {
    QueueSubscriber<Runnable> subscriber = open(false, 1).asSubscriber();
    CompletableFuture<Throwable> reported =
        subscriber.completion().handle((value, thrown) -> thrown.getCause());
    Throwable unprintable =
        new IllegalStateException() {
          @Override
          public String getMessage() {
            throw new UnsupportedOperationException();
          }
        };
    subscriber.onSubscribe(new Demand());

    subscriber.onError(unprintable);

    assertThat(reported.join() == unprintable).isTrue();
  }

  @Test
  void anErrorBehindABacklogOutlastsTheQueuesClose() {
    SoftwareQueue<Runnable> queue = open(true, 1);
    QueueSubscriber<Runnable> subscriber = queue.asSubscriber();
    CompletableFuture<Throwable> reported =
        subscriber.completion().handle((value, thrown) -> thrown.getCause());
    Timeline start = Timeline.create("start");
    Throwable error = new IllegalArgumentException();
    subscriber.onSubscribe(new Demand());
    queue.waitFor(start.at(1));
    subscriber.onNext(Rig.NO_OP);
    subscriber.onError(error);

    queue.closeAsync();
    start.signal(1);

    assertThat(reported.join()).hasSuppressedException(error);
  }

  @ParameterizedTest
  @CsvSource({"false, 1", "false, 64", "true, 1", "true, 64"})
  @Tag(Rig.LENGTHY)
  void aReactorPipelineThatHopsThreadsArrivesInOrder(boolean shared, int capacity) {
    int count = 3000;
    List<Integer> ran = new ArrayList<>();
    Scheduler pool = Schedulers.newParallel("loop", 3);
    Flux<Runnable> commands =
        Flux.range(0, count)
            .flatMapSequential(number -> Flux.just(number).publishOn(pool))
            .map(number -> () -> ran.add(number));
    QueueSubscriber<Runnable> subscriber = open(shared, capacity).asSubscriber();

    JdkFlowAdapter.publisherToFlowPublisher(commands).subscribe(subscriber);
    subscriber.completion().join();

    pool.dispose();
    assertThat(ran).isEqualTo(IntStream.range(0, count).boxed().toList());
    assertThat(executor.totals().timeFull()).isZero();
  }

  @Test
  void itAsksForNoMoreThanFits() {
    SoftwareQueue<Runnable> queue = open(false, 3);
    queue.waitFor(go.at(1));
    QueueSubscriber<Runnable> subscriber = subscribe(queue);
    subscriber.onNext(rig.step("a"));
    subscriber.onNext(rig.step("b"));
    assertThat(demand.requested).hasValue(2);

    go.signal(1);

    Rig.until(() -> demand.requested.get() > 2);
    assertThat(demand.requested).hasValueBetween(3, 5);
  }

  @Test
  void itemsWhoseRoomAnotherProducerTookFollowInOrder() {
    SoftwareQueue<Runnable> queue = open(true, 2);
    QueueSubscriber<Runnable> subscriber = subscribe(queue);
    queue.waitFor(go.at(1));
    queue.enqueue(rig.step("other"));

    subscriber.onNext(rig.step("a"));
    subscriber.onNext(rig.step("b"));
    subscriber.onComplete();
    CompletableFuture<?> completion = subscriber.completion();
    assertThat(completion).isNotDone();
    go.signal(1);

    completion.join();
    assertThat(rig.ran).containsExactly("other", "a", "b");
    assertThat(demand.requested).hasValue(2);
    assertThat(demand.isCancelled).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"fail", "cancel", "close", "abort"})
  void aQueueThatRefusesWorkCancelsAnIdlePublisher(String how) {
    SoftwareQueue<Runnable> queue = open(false, 4);
    QueueSubscriber<Runnable> subscriber = subscribe(queue);
    CompletableFuture<?> completion = subscriber.completion();

    switch (how) {
      case "fail" -> subscriber.onNext(Rig.throwing(new Exception("on purpose")));
      case "cancel" -> queue.cancel();
      case "close" -> queue.close();
      default -> executor.abort();
    }

    assertThatThrownBy(completion::join)
        .hasCauseInstanceOf(
            how.equals("close") ? IllegalStateException.class : RuntimeException.class);
    Rig.until(() -> demand.isCancelled);
    subscriber.onNext(rig.step("late"));
    assertThat(rig.ran).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aResetDoesNotHideThatItemsWereSkipped(boolean shared) {
    SoftwareQueue<Runnable> queue = open(shared, 4);
    queue.waitFor(go.at(1));
    QueueSubscriber<Runnable> subscriber = subscribe(queue);
    CompletableFuture<?> completion = subscriber.completion();
    subscriber.onNext(rig.step("skipped"));

    queue.cancel();
    queue.reset();
    subscriber.onNext(rig.step("behind a gap"));
    subscriber.onComplete();

    assertThatThrownBy(completion::join).hasCauseInstanceOf(CommandFailedException.class);
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void aPublishersErrorComesAfterItsItemsAndIsLoggedIfNobodyAsked() {
    Exception error = new Exception("on purpose");
    SoftwareQueue<Runnable> queue = open(false, 4);
    QueueSubscriber<Runnable> subscriber = subscribe(queue);

    subscriber.onNext(rig.step("a"));
    subscriber.onError(error);

    assertThat(rig.log).singleElement().matches(record -> record.getThrown().equals(error));
    assertThatThrownBy(subscriber.completion()::join).hasCause(error);
    assertThat(rig.ran).containsExactly("a");
    assertThat(queue.tryEnqueue(Rig.NO_OP)).isTrue();
  }

  @Test
  void anErrorThatFollowsTheQueuesFailureIsLogged() {
    Exception error = new Exception("the publisher's");
    Exception cause = new Exception("the command's");
    QueueSubscriber<Runnable> subscriber = subscribe(open(false, 4));
    subscriber.onNext(Rig.throwing(cause));
    assertThatThrownBy(subscriber.completion()::join).hasRootCause(cause);

    subscriber.onError(error);

    Rig.until(() -> !rig.log.isEmpty());
    assertThat(rig.log).singleElement().matches(record -> error.equals(record.getThrown()));
  }

  @Test
  void aFutureThatWasGivenUpHidesNoFailure() {
    Exception error = new Exception("the publisher's");
    Exception cause = new Exception("the command's");
    QueueSubscriber<Runnable> unobserved = subscribe(open(false, 4));
    unobserved.completion().cancel(false);

    unobserved.onNext(Rig.throwing(cause));
    unobserved.onError(error);

    assertThat(Rig.failureOf(executor::close)).hasCause(cause);
    assertThat(rig.log).anyMatch(record -> error.equals(record.getThrown()));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNewStreamAfterAResetIsFreeOfTheOldFailure(boolean shared) {
    SoftwareQueue<Runnable> queue = open(shared, 4);
    QueueSubscriber<Runnable> first = subscribe(queue);
    first.onNext(Rig.throwing(new Exception("on purpose")));
    assertThatThrownBy(first.completion()::join).hasCauseInstanceOf(CommandFailedException.class);
    CompletableFuture.runAsync(queue::reset).join();

    QueueSubscriber<Runnable> second = subscribe(queue);
    second.onNext(rig.step("a"));
    second.onComplete();

    second.completion().join();
    assertThat(rig.ran).containsExactly("a");
  }

  @Test
  void itsCompletionCoversACommandThatOutlastsAnAbort() throws Exception {
    QueueSubscriber<Runnable> subscriber = subscribe(open(false, 4));
    Semaphore writing = new Semaphore(0);
    subscriber.onNext(writing::acquireUninterruptibly);
    Rig.until(writing::hasQueuedThreads);
    Event end = Event.from(subscriber.completion());

    executor.abort();
    Rig.failureOf(end::synchronize);
    boolean wasSettled = end.settled().isComplete();
    writing.release();

    assertThat(wasSettled).isFalse();
    end.settled().synchronize();
  }

  @Test
  void aCallbackCannotWaitForTheStreamThatItHoldsUp() {
    SoftwareQueue<Runnable> queue = open(true, 4);
    CompletableFuture<?> completion = subscribe(queue).completion();

    queue.callback(completion::join);

    assertThat(Rig.failureOf(queue::synchronize).getCause())
        .hasMessageContaining("held by the very callback");
  }

  @Test
  void aCloseEndsAStreamThatNeverBeganAndCancelsALateSubscription() {
    QueueSubscriber<Runnable> subscriber = open(false, 4).asSubscriber();
    CompletableFuture<?> completion = subscriber.completion();

    executor.close();
    assertThat(completion).isCompletedExceptionally();
    subscriber.onSubscribe(demand);

    assertThat(demand.isCancelled).isTrue();
    assertThat(demand.requested).hasValue(0);
  }

  @Test
  void aStreamThatIsDroppedKeepsNoQueue() {
    Rig.untilCollected(subscribeAndDrop());
  }

  private WeakReference<?> subscribeAndDrop() {
    SoftwareQueue<Runnable> queue = open(false, 4);
    subscribe(queue);
    return new WeakReference<>(queue.control());
  }

  @Test
  void aPublishersErrorIsSuppressedBehindACommandsFailure() {
    Exception error = new Exception("the publisher's");
    SoftwareQueue<Runnable> queue =
        executor.queue("q").errorPolicy(ErrorPolicy.failAtBarrier()).open();
    queue.waitFor(go.at(1));
    QueueSubscriber<Runnable> subscriber = subscribe(queue);
    CompletableFuture<?> completion = subscriber.completion();

    subscriber.onNext(Rig.throwing(new Exception("the command's")));
    subscriber.onError(error);
    go.signal(1);

    assertThatThrownBy(completion::join).cause().hasSuppressedException(error);
  }

  @Test
  void aStreamDoesNotAskForTheRoomThatOtherStreamsItemsNeed() {
    SoftwareQueue<Runnable> queue = open(true, 8);
    for (int i = 0; i < 3; i++) {
      queue.control().state.roomFutures().streams.holdItem();
    }
    Demand demand = new Demand();

    queue.asSubscriber().onSubscribe(demand);

    Rig.until(() -> demand.requested.get() > 0);
    assertThat(demand.requested).hasValue(5);
  }

  private QueueSubscriber<Runnable> subscribe(SoftwareQueue<Runnable> queue) {
    QueueSubscriber<Runnable> subscriber = queue.asSubscriber();
    subscriber.onSubscribe(demand);
    return subscriber;
  }

  private SoftwareQueue<Runnable> open(boolean shared, int capacity) {
    QueueBuilder<Runnable> options = executor.queue("q").capacity(capacity);
    return (shared ? options.shared() : options).open();
  }
}
