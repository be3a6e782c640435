package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.core.CoreInternals;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Uninterruptibly;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** G11: a failure is prompt, and {@code settled()} still waits for all that the event covered. */
@Tag(Rig.HOST_ONLY)
class SettledTest {
  @RegisterExtension final Rig rig = new Rig();
  private final WorkExecutor<Runnable> executor = rig.start(3);
  private final SoftwareQueue<Runnable> upload = executor.newQueue("upload", 0);
  private final SoftwareQueue<Runnable> compute = executor.newQueue("compute", 1);
  private final Timeline frames = Timeline.create("frames");

  @ParameterizedTest
  @ValueSource(strings = {"software", "device", "in order", "other executor"})
  void aCancelledWaitStillCoversItsSource(String route) throws Exception {
    SoftwareQueue<Runnable> waiter =
        switch (route) {
          case "device" -> executor.queue("waiter").hardwareQueue(2).exclusive().open();
          case "in order" -> executor.newQueue("waiter", 0);
          case "other executor" -> rig.start(1).newQueue("waiter");
          default -> compute;
        };
    Gate writing = rig.hold(upload);
    waiter.waitFor(upload.record());
    waiter.enqueue(rig.step("dropped"));
    Event before = waiter.record();

    waiter.cancel();
    Event after = waiter.record();
    waiter.close();

    assertThat(before.failure().orElseThrow()).hasCauseInstanceOf(CancellationException.class);
    assertSettleOnlyAfter(writing, before, after, waiter.closeAsync(), Event.allOf(before, after));
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void itReachesThroughAChainOfCancelledQueues() throws Exception {
    Gate writing = rig.hold(upload);
    List<SoftwareQueue<Runnable>> chain = new ArrayList<>();
    Event last = upload.record();
    for (int i = 0; i < 10_000; i++) {
      SoftwareQueue<Runnable> link = executor.queue("link").hardwareQueue(1).capacity(1).open();
      link.waitFor(last);
      last = link.record();
      chain.add(link);
    }
    Collections.reverse(chain);
    chain.forEach(SoftwareQueue::cancel);

    Rig.failureOf(last::synchronize);
    assertSettleOnlyAfter(writing, last);
  }

  @Test
  void aDependantOfACancelledQueueFailsAtOnceAndSettlesWithTheFirstSource() throws Exception {
    SoftwareQueue<Runnable> download = rig.start(1).newQueue("download");
    Gate writing = rig.hold(upload);
    compute.waitFor(upload.record());
    download.waitFor(compute.record());
    Event end = download.record();

    compute.cancel();

    Rig.failureOf(end::synchronize);
    assertSettleOnlyAfter(writing, end);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aQueueThatWaitsForSettlingRunsOnlyAfterTheDroppedSource(boolean exclusive) throws Exception {
    QueueBuilder<Runnable> options = executor.queue("reuse").hardwareQueue(2);
    SoftwareQueue<Runnable> reuse = (exclusive ? options.exclusive() : options).open();
    Gate writing = rig.hold(upload);
    upload.enqueue(rig.step("old write"));
    compute.waitFor(upload.record());
    Event end = compute.record();
    reuse.waitFor(end.settled());
    reuse.enqueue(rig.step("new write"));

    compute.cancel();
    Rig.failureOf(end::synchronize);
    Call waiter = Call.blocked(reuse::synchronize);
    writing.open();

    waiter.join();
    assertThat(rig.ran).containsExactly("old write", "new write");
  }

  @Test
  void everyPartOfADroppedWaitIsCovered() throws Exception {
    CompletableFuture<Void> download = new CompletableFuture<>();
    Gate writing = rig.hold(upload);
    Gate callback = rig.gate();
    SoftwareQueue<Runnable> host = executor.newQueue("host", 2);
    host.callback(callback);
    callback.awaitEntered();
    compute.waitFor(Event.allOf(upload.record(), Event.from(download), host.record()));
    compute.cancel();
    Event settled = compute.record().settled();

    writing.open();
    upload.synchronize();
    download.complete(null);

    assertSettleOnlyAfter(callback, settled);
  }

  @Test
  void anEventBeforeTheWaitDoesNotCoverIt() throws Exception {
    compute.enqueue(Rig.NO_OP);
    Event earlier = compute.record();
    rig.hold(upload);
    compute.waitFor(upload.record());
    compute.cancel();

    earlier.settled().synchronize();
    assertThat(compute.record().settled().isComplete()).isFalse();
  }

  @Test
  void afterACancelAndAResetNewWorkAndNewEventsAreFree() throws Exception {
    Gate writing = rig.hold(upload);
    compute.waitFor(upload.record());
    Event old = compute.record();
    compute.cancel();
    compute.reset();

    compute.record().settled().synchronize();
    compute.enqueue(rig.step("fresh"));
    compute.record().settled().synchronize();
    compute.cancel();
    compute.record().settled().synchronize();

    assertThat(rig.ran).containsExactly("fresh");
    assertSettleOnlyAfter(writing, old);
  }

  @Test
  void anEventThatWasRecordedBehindASkippedWaitCoversItThroughALaterCancel() throws Exception {
    Gate writing = rig.hold(upload);
    Gate gate = rig.hold(compute);
    compute.enqueue(Rig.throwing(new IllegalStateException()));
    compute.waitFor(upload.record());
    gate.open();
    Rig.until(() -> compute.reset().isPresent());
    compute.enqueue(rig.step("dropped"));
    Event end = compute.record();

    compute.cancel();

    Rig.failureOf(end::synchronize);
    assertSettleOnlyAfter(writing, end);
  }

  @Test
  void anotherThreadsCancelAndResetLeaveTheSourceCoveredForTheThreadThatWaited() throws Exception {
    SoftwareQueue<Runnable> shared = executor.queue("shared").hardwareQueue(2).shared().open();
    Gate writing = rig.hold(upload);
    shared.waitFor(upload.record());
    Call.start(
            "other",
            () -> {
              shared.cancel();
              shared.reset();
            })
        .join();

    assertSettleOnlyAfter(writing, shared.record());
  }

  @Test
  void anEventThatIsOwedAnOldFailureCoversAnotherThreadsLaterWait() throws Exception {
    SoftwareQueue<Runnable> shared = executor.queue("shared").hardwareQueue(2).shared().open();
    Gate writing = rig.hold(upload);
    shared.enqueue(Rig.throwing(new IllegalStateException()));
    Call.start(
            "other",
            () -> {
              Rig.until(() -> shared.reset().isPresent());
              shared.waitFor(upload.record());
            })
        .join();
    Event end = shared.record();

    shared.cancel();

    assertSettleOnlyAfter(writing, end);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aHigherPromiseIsNoneForTheValueThatItsQueueWaitsFor(boolean throughAnother)
      throws Exception {
    SoftwareQueue<Runnable> signaller = executor.newQueue("signaller", 2);
    upload.waitFor(frames.at(1).settled());
    upload.enqueue(rig.step("ran"));
    signaller.waitFor(throughAnother ? upload.record() : frames.at(1).settled());
    signaller.signal(frames, 2);
    compute.waitFor(frames.at(1));

    compute.cancel();
    compute.record().settled().synchronize();
    frames.fail(new IllegalStateException());

    frames.at(2).settled().synchronize();
    upload.synchronize();
    assertThat(rig.ran).containsExactly("ran");
  }

  @Test
  void aStageThatRecoversFromOurFuturesFailureStillCoversItsWork() throws Exception {
    Gate writing = rig.hold(upload);
    compute.waitFor(upload.record());
    Event recovered = Event.from(compute.record().toCompletableFuture().exceptionally(e -> null));

    compute.cancel();

    recovered.synchronize();
    assertSettleOnlyAfter(writing, recovered);
  }

  @Test
  void aCallbackCannotWaitForAnEventThatCoversItThroughADroppedWait() throws Exception {
    Gate dropped = rig.gate();
    upload.callback(
        () -> {
          dropped.run();
          Uninterruptibly.await(compute.record().settled()::synchronize);
        });
    compute.waitFor(upload.record());
    compute.cancel();

    dropped.open();

    assertThat(Rig.failureOf(upload::synchronize))
        .cause()
        .hasMessageContaining("the very callback");
  }

  @Test
  void anEventThatIsRecordedAfterAnAbortCoversWhatACancelDropped() throws Exception {
    WorkExecutor<Runnable> other = rig.start(1);
    SoftwareQueue<Runnable> waiter = other.newQueue("waiter");
    Gate writing = rig.hold(upload);
    waiter.waitFor(upload.record());
    waiter.cancel();
    other.abort();

    assertSettleOnlyAfter(writing, waiter.record());
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancel", "abort", "fail", "refused", "failed before"})
  void aTimelineThatFailsCoversTheWorkBeforeItsQueuedSignal(String how) throws Exception {
    SoftwareQueue<Runnable> present = rig.start(1).newQueue("present");
    Event early = frames.at(2);
    Gate writing = rig.hold(upload);
    if (how.equals("refused")) {
      upload.cancel();
      Rig.failureOf(() -> upload.signal(frames, 3));
    } else {
      if (how.equals("failed before")) {
        frames.fail(new IllegalStateException());
      }
      upload.signal(frames, 3);
    }
    present.waitFor(early);
    switch (how) {
      case "cancel" -> upload.cancel();
      case "abort" -> executor.abort();
      default -> frames.fail(new IllegalStateException());
    }

    Rig.failureOf(early::synchronize);
    Rig.failureOf(present::synchronize);
    assertThat(frames.at(4).settled().isComplete()).as("a value that nobody promised").isTrue();
    assertSettleOnlyAfter(writing, early, frames.at(3), present.record());
  }

  @Test
  void aCancelledWaitOnATimelineCoversOnlyWhatWasPromised() throws Exception {
    Gate writing = rig.hold(upload);
    upload.signal(frames, 1);
    compute.waitFor(frames.at(2));
    Event unpromised = compute.record();
    compute.waitFor(frames.at(1));
    Event promised = compute.record();

    compute.cancel();

    unpromised.settled().synchronize();
    assertSettleOnlyAfter(writing, promised);
  }

  @Test
  void aCancelledWaitKeepsCoveringAPromiseThatTheHostThenOvertakes() throws Exception {
    Gate writing = rig.hold(upload);
    upload.signal(frames, 1);
    compute.waitFor(frames.at(1));
    Event cancelled = compute.record();
    compute.cancel();
    compute.reset();
    compute.record().synchronize();

    frames.signal(1);

    assertSettleOnlyAfter(writing, cancelled);
  }

  @Test
  void afterACancelAndAResetWorkIsFreeOfASourceThatFailedWhileItRuns() throws Exception {
    WorkExecutor<Runnable> other = rig.start(1);
    SoftwareQueue<Runnable> stuck = other.newQueue("stuck");
    AtomicBoolean mayEnd = new AtomicBoolean();
    CountDownLatch running = new CountDownLatch(1);
    stuck.enqueue(
        () -> {
          running.countDown();
          while (!mayEnd.get()) {
            Thread.onSpinWait();
          }
        });
    running.await();
    compute.waitFor(stuck.record());
    Event old = compute.record();
    try {
      other.abort();
      Rig.failureOf(old::synchronize);
      compute.cancel();
      compute.reset();

      for (int i = 0; i < 100; i++) {
        compute.enqueue(rig.step("fresh"));
        compute.record().settled().synchronize();
        compute.synchronize();
      }
      assertThat(rig.ran).hasSize(100);
      assertThat(old.settled().isComplete()).isFalse();
    } finally {
      mayEnd.set(true);
    }
    old.settled().synchronize();
  }

  @Test
  void aValueDoesNotCoverAQueueThatSignalsALaterOneAfterWaitingForIt() throws Exception {
    Gate writing = rig.hold(upload);
    upload.signal(frames, 1);
    compute.waitFor(frames.at(1).settled());
    compute.enqueue(rig.step("cleaned up"));
    compute.signal(frames, 2);
    upload.signal(frames, 3);

    upload.cancel();
    assertSettleOnlyAfter(writing, frames.at(1), frames.at(2));

    assertThat(rig.ran).containsExactly("cleaned up");
  }

  /** The signaller waits for an event that covers its own work, so G11 forbids letting it go. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCycleThroughAnExactPromiseEndsWithACancelOrACloseOfTheSignaller(boolean closes)
      throws Exception {
    WorkExecutor<Runnable> prompt =
        rig.build(rig.builder(rig.newDevice(1)).closeGracePeriod(Duration.ZERO));
    SoftwareQueue<Runnable> signaller = prompt.newQueue("signaller");
    upload.waitFor(frames.at(1));
    Event settled = upload.record().settled();
    signaller.waitFor(settled);
    signaller.enqueue(rig.step("covered"));
    signaller.signal(frames, 1);
    upload.cancel();
    Rig.failureOf(upload::synchronize);
    assertThat(settled.isComplete()).isFalse();
    assertThat(prompt.dump()).contains("cycle");

    if (closes) {
      Rig.failureOf(signaller::close);
    } else {
      signaller.cancel();
    }

    settled.synchronize();
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void cancelledQueuesThatWaitedForEachOthersSignalsSettle() throws Exception {
    Timeline back = Timeline.create("back");
    Gate writing = rig.hold(upload);
    upload.waitFor(back.at(1));
    upload.signal(frames, 1);
    compute.waitFor(frames.at(1));
    compute.signal(back, 1);

    compute.cancel();
    upload.cancel();

    assertSettleOnlyAfter(writing, compute.record(), back.at(1), frames.at(1));
  }

  @Test
  void anEventFromACancelledFutureCoversThatFuturesWork() throws Exception {
    Gate writing = rig.hold(upload);
    CompletableFuture<Void> future = upload.record().toCompletableFuture();
    Event own = Event.from(future);
    Event derived = Event.from(future.thenRun(Rig.NO_OP));

    future.cancel(true);

    Rig.failureOf(own::synchronize);
    Rig.failureOf(derived::synchronize);
    assertSettleOnlyAfter(writing, own, derived, Event.from(future));
  }

  @Test
  void aFailedTimelineKeepsNoSignalWhoseWorkIsOver() throws Exception {
    frames.fail(new IllegalStateException());
    for (int value = 1; value <= 10_000; value++) {
      upload.enqueue(Rig.NO_OP);
      upload.signal(frames, value);
    }
    upload.synchronize();

    assertThat(frames.line().promises()).hasSize(1);
  }

  @Test
  void anEndlessChainOfFailedRequestsKeepsNoneOnceTheFirstSourceHasEnded() throws Exception {
    Gate writing = rig.hold(upload);
    SoftwareQueue<Runnable> request = executor.newQueue("request", 1);
    WeakReference<?> first = new WeakReference<>(request.control().state);
    request.waitFor(upload.record());
    request.cancel();
    for (int i = 0; i < 6; i++) {
      if (i == 3) {
        writing.open();
        upload.synchronize();
      }
      Event previous = request.closeAsync();
      request = executor.newQueue("request", 1);
      request.waitFor(previous);
      Rig.failureOf(request::synchronize);
    }

    Rig.untilCollected(first);
    request.close();
  }

  private static void assertSettleOnlyAfter(Gate gate, Event... events) throws Exception {
    List<CompletableFuture<Void>> futures =
        Stream.of(events).map(event -> event.settled().toCompletableFuture()).toList();
    Call waiter = Call.blocked(events[0].settled()::synchronize);
    assertThat(events).noneMatch(event -> event.settled().isComplete());
    assertThat(futures).noneMatch(Future::isDone);

    gate.open();

    waiter.join();
    futures.forEach(CompletableFuture::join);
    assertThat(events).allMatch(event -> event.settled().isComplete());
  }

  /** The wait outlasts a failure and a reset, and is then dropped by a cancel. */
  @Test
  void eventsOfEveryEpochThatAWaitHeldCoverItsSource() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(2);
    SoftwareQueue<String> uploads = stepped.executor.newQueue("uploads", 0);
    SoftwareQueue<String> held = stepped.executor.newQueue("held", 1);
    uploads.enqueue("upload");
    held.enqueue("!fails");
    held.waitFor(uploads.record());
    Event beforeTheReset = held.record();
    stepped.step(1);
    held.reset();
    held.enqueue("after");
    Event afterTheReset = held.record();

    held.cancel();

    List<Event> settled = List.of(beforeTheReset.settled(), afterTheReset.settled());
    assertThat(settled).noneMatch(Event::isComplete);
    stepped.runDry();
    assertThat(settled).allMatch(Event::isComplete);
  }

  @Test
  void aHigherPromiseCountsIfItsQueueWaitsForTheValueOnlyAfterwards() throws Exception {
    Gate writing = rig.hold(upload);
    upload.signal(frames, 2);
    upload.waitFor(frames.at(1));
    compute.waitFor(frames.at(1));

    compute.cancel();

    assertSettleOnlyAfter(writing, compute.record());
  }

  @ParameterizedTest
  @ValueSource(strings = {"the value", "a queue", "a settled event", "another timeline"})
  void aWaitThatACancelHasDroppedDoesNotExcuseAHigherPromise(String source) throws Exception {
    Timeline other = Timeline.create("other");
    SoftwareQueue<Runnable> between = executor.newQueue("between", 2);
    between.waitFor(frames.at(1));
    between.signal(other, 1);
    Gate callback = rig.gate();
    upload.callback(callback);
    callback.awaitEntered();
    upload.waitFor( // It stays listed behind the callback.
        switch (source) {
          case "the value" -> frames.at(1);
          case "a queue" -> between.record();
          case "a settled event" -> between.record().settled();
          default -> other.at(1);
        });
    upload.cancel();
    upload.reset();
    upload.signal(frames, 2);
    compute.waitFor(frames.at(1));

    compute.cancel();

    assertSettleOnlyAfter(callback, compute.record());
  }

  @Test
  void aValueThatWasReachedDoesNotLeadToTheQueuesThatPromisedMore() throws Exception {
    Timeline other = Timeline.create("other");
    other.signal(1);
    SoftwareQueue<Runnable> later = executor.newQueue("later", 2);
    later.waitFor(frames.at(1));
    later.signal(other, 2);
    Gate writing = rig.gate();
    upload.callback(writing);
    upload.waitFor(other.at(1)); // It stays listed behind the callback.
    upload.signal(frames, 2);
    compute.waitFor(frames.at(1));

    compute.cancel();

    assertSettleOnlyAfter(writing, compute.record());
  }

  @ParameterizedTest
  @ValueSource(strings = {"timeline", "stage", "settled event", "skipped wait"})
  void aHigherPromiseCountsOnceItNoLongerWaitsForTheValue(String through) throws Exception {
    Timeline other = Timeline.create("other");
    SoftwareQueue<Runnable> between = executor.newQueue("between", 2);
    between.waitFor(frames.at(1));
    CompletableFuture<Void> stage = between.record().toCompletableFuture().thenRun(Rig.NO_OP);
    between.signal(other, 1);
    if (through.equals("skipped wait")) {
      Gate first = rig.hold(upload);
      upload.enqueue(Rig.throwing(new IllegalStateException()));
      upload.waitFor(between.record());
      first.open();
      Rig.until(() -> upload.reset().isPresent());
    } else {
      upload.waitFor(
          switch (through) {
            case "timeline" -> other.at(1);
            case "stage" -> Event.from(stage);
            default -> between.record().settled();
          });
    }
    Gate writing = rig.gate();
    upload.enqueue(writing);
    upload.signal(frames, 2);
    cancelledWaitFor(frames.at(1)).settled().synchronize();

    switch (through) {
      case "timeline" -> other.signal(1);
      case "stage" -> stage.complete(null);
      default -> between.cancel();
    }
    writing.awaitEntered();

    Event cancelled = cancelledWaitFor(frames.at(1));
    assertThat(cancelled.settled().isComplete()).isFalse();
    frames.signal(1); // Otherwise the stage's own source would still be covered.
    assertSettleOnlyAfter(writing, cancelled);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCancelledWaitDoesNotCoverAHigherPromiseThatWaitsForItToSettle(boolean throughAnother)
      throws Exception {
    SoftwareQueue<Runnable> cleaner = executor.newQueue("cleaner", 2);
    upload.waitFor(frames.at(1));
    compute.waitFor(upload.record());
    cleaner.waitFor((throughAnother ? compute : upload).record().settled());
    cleaner.signal(frames, 2);
    compute.cancel();
    Rig.failureOf(compute::synchronize);

    upload.cancel();

    frames.at(2).synchronize();
    assertThat(upload.record().settled().isComplete()).isTrue();
  }

  @Test
  void aWaitThatIsDroppedLateCoversNoPromiseFromAfterItsCancel() throws Exception {
    Gate callback = rig.gate();
    compute.callback(callback);
    callback.awaitEntered();
    compute.waitFor(frames.at(1));
    compute.cancel();
    upload.waitFor(compute.record().settled());
    upload.signal(frames, 1);

    callback.open();

    frames.at(1).synchronize();
    assertThat(compute.record().settled().isComplete()).isTrue();
  }

  @Test
  void anEarlierCancelDoesNotChangeWhatAFailedTimelineCovers() throws Exception {
    Gate callback = rig.gate();
    upload.callback(callback);
    callback.awaitEntered();
    upload.waitFor(frames.at(1));
    upload.signal(frames, 2);
    cancelledWaitFor(frames.at(1)).settled().synchronize();

    upload.cancel();

    Rig.failureOf(frames.at(1)::synchronize);
    assertSettleOnlyAfter(callback, frames.at(1));
  }

  @Test
  @Tag(Rig.LENGTHY)
  void aQueueWhoseEventsAreAwaitedNewestFirstIsSearchedOnce() {
    int count = 100_000;
    SoftwareQueue<Runnable> held = executor.queue("held").capacity(count).open();
    Event start = Timeline.create("start").at(1);
    List<Event> events = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      held.waitFor(start);
      events.add(held.record());
    }
    upload.waitFor(Event.allOf(events));
    Collections.reverse(events);
    upload.waitFor(Event.allOf(events));
    upload.signal(frames, 2);

    assertThat(cancelledWaitFor(frames.at(1)).settled().isComplete()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Tag(Rig.LENGTHY)
  void manyDroppedWaitsPassManyPromisesOnce(boolean areLate) throws Exception {
    int count = 50_000;
    Timeline input = Timeline.create("input");
    SoftwareQueue<Runnable> waiter = executor.queue("waiter").capacity(2 * count).open();
    SoftwareQueue<Runnable> source = executor.queue("source").capacity(2 * count).open();
    SoftwareQueue<Runnable> signaller = executor.queue("signaller").capacity(2 * count).open();
    Gate callback = rig.gate();
    waiter.callback(callback);
    callback.awaitEntered();
    source.waitFor(Timeline.create("start").at(1));
    for (int value = 1; value <= count; value++) {
      waiter.waitFor(frames.at(value));
      source.signal(input, value);
      signaller.waitFor(input.at(value));
    }
    if (areLate) {
      waiter.cancel();
      LongStream.rangeClosed(1, count).forEach(value -> signaller.signal(frames, value));
    } else {
      signaller.signal(frames, count + 1);
      waiter.cancel();
    }

    callback.open();

    Rig.failureOf(waiter::synchronize);
    assertThat(waiter.record().settled().isComplete()).isEqualTo(areLate);
  }

  @Test
  void aHigherPromiseStopsCountingOnceALaterPromisePutsItBehindTheValue() throws Exception {
    Timeline other = Timeline.create("other");
    upload.waitFor(other.at(1));
    upload.signal(frames, 2);
    assertThat(cancelledWaitFor(frames.at(1)).settled().isComplete()).isFalse();

    compute.waitFor(frames.at(1));
    compute.signal(other, 1);

    assertThat(cancelledWaitFor(frames.at(1)).settled().isComplete()).isTrue();
  }

  @Test
  void aSharedQueuesWaitIsFoundBeforeItIsUnpacked() throws Exception {
    SoftwareQueue<Runnable> shared = executor.queue("shared").hardwareQueue(2).shared().open();
    Runnable fill = CoreInternals.claimWithoutFilling(shared.control(), Rig.NO_OP);
    shared.waitFor(frames.at(1));
    upload.waitFor(shared.record());
    upload.signal(frames, 2);

    Event cancelled = cancelledWaitFor(frames.at(1));

    boolean isSettled = cancelled.settled().isComplete();
    fill.run();
    assertThat(isSettled).isTrue();
  }

  @Test
  @Tag(Rig.LENGTHY)
  void manyCancelsSearchTheChainBeforeAHigherPromiseOnce() throws Exception {
    Event last = frames.at(1);
    for (int i = 0; i < 40_000; i++) {
      SoftwareQueue<Runnable> link = executor.queue("link").hardwareQueue(2).capacity(1).open();
      link.waitFor(last);
      last = link.record();
    }
    upload.waitFor(last);
    upload.signal(frames, 2);

    for (int i = 0; i < 40_000; i++) {
      assertThat(cancelledWaitFor(frames.at(1)).settled().isComplete()).isTrue();
    }
  }

  @Test
  @Tag(Rig.LENGTHY)
  void twoQueuesThatTakeTurnsBeforeAHigherPromiseAreEachSearchedOnce() throws Exception {
    int turns = 100_000;
    SoftwareQueue<Runnable> ping = executor.queue("ping").capacity(2 * turns).open();
    SoftwareQueue<Runnable> pong = executor.queue("pong").capacity(2 * turns).open();
    ping.waitFor(Timeline.create("start").at(1));
    for (int i = 0; i < turns; i++) {
      pong.waitFor(ping.record());
      ping.waitFor(pong.record());
    }
    ping.signal(frames, 2);

    assertThat(cancelledWaitFor(frames.at(1)).settled().isComplete()).isFalse();
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void theEventOfAFutureThatAnAbortHasFailedCoversItsRunningCommand() throws Exception {
    WorkExecutor<Runnable> aborted = rig.start(1);
    Gate gate = rig.gate();
    CompletableFuture<Void> future = aborted.newQueue("q").submit(gate);
    gate.awaitEntered();
    aborted.abort();
    Rig.until(() -> future.isDone() && aborted.engine().futures().isIdle());

    Event settled = Event.from(future).settled();

    assertThat(settled.isComplete()).isFalse();
    gate.open();
    Rig.until(settled::isComplete);
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void soDoesThatOfACancelledQueuesCompletion() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("q");
    CompletableFuture<Void> completion = queue.completion();
    Gate gate = rig.hold(queue);
    queue.cancel();
    Rig.until(completion::isDone);

    Event settled = Event.from(completion).settled();

    assertThat(settled.isComplete()).isFalse();
    gate.open();
    Rig.until(settled::isComplete);
  }

  /** Returns the event of a new queue once a cancel has dropped that queue's one wait. */
  private Event cancelledWaitFor(Event source) {
    SoftwareQueue<Runnable> waiter = executor.newQueue("waiter", 1);
    waiter.waitFor(source);
    waiter.cancel();
    Event end = waiter.closeAsync();
    Rig.failureOf(end::synchronize);
    return end;
  }
}
