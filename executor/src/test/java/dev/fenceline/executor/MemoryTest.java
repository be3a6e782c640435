package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.executor.core.Claim;
import dev.fenceline.executor.core.CoreInternals;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.keyed.KeyedExecutor;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.executor.scope.Scope;
import dev.fenceline.queues.SystemParker;
import dev.fenceline.queues.Uninterruptibly;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  @RegisterExtension final Rig rig = new Rig();

  private final WorkExecutor<Runnable> executor = rig.start(1);

  @Test
  void aFinishedCommandIsLetGoWhileTheNextStillRuns() throws Exception {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    IntStream.range(0, 100_000).forEach(i -> queue.enqueue(Rig.NO_OP));
    WeakReference<?> finished = enqueueFresh(queue);
    rig.hold(queue);
    Rig.untilCollected(finished);
  }

  @Test
  void soIsOneThatCameInABatch() throws Exception {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    queue.enqueue(Rig.NO_OP);
    List<Runnable> batch = new ArrayList<>(List.of(rig.step("fresh")));
    WeakReference<?> finished = new WeakReference<>(batch.get(0));
    queue.enqueueAll(batch);
    batch.clear();
    queue.synchronize();

    Rig.untilCollected(finished);
    queue.close();
  }

  @Test
  void theLastCommandIsLetGoWhileTheDeviceIdles() throws Exception {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    WeakReference<?> last = enqueueFresh(queue);
    queue.synchronize();

    Rig.untilCollected(last);
  }

  @Test
  @Tag(Rig.LENGTHY)
  void anUnusedQueueKeepsLessThanTwoKibibytes() {
    int count = 20_000;
    long before = usedHeap();
    List<SoftwareQueue<Runnable>> queues =
        Stream.generate(() -> executor.newQueue("idle")).limit(count).toList();

    Rig.until(() -> (usedHeap() - before) / count < 2048);
    assertThat(queues).doesNotContainNull(); // Keeps them reachable until here.
  }

  @ParameterizedTest
  @ValueSource(strings = {"owned", "shared", "aborted", "with sites"})
  void theEventOfAFinishedQueueKeepsNoRing(String kind) throws Exception {
    int count = 500;
    long before = usedHeap();
    List<Event> events = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      QueueBuilder<Runnable> builder = executor.queue("request").capacity(65_536);
      if (kind.equals("with sites")) {
        builder.recordEnqueueSites();
      }
      SoftwareQueue<Runnable> queue = (kind.equals("shared") ? builder.shared() : builder).open();
      queue.control().state.slots.growFully();
      queue.enqueue(Rig.NO_OP);
      events.add(kind.equals("aborted") ? queue.record() : queue.closeAsync());
    }
    if (kind.equals("aborted")) {
      executor.abort();
    }
    Event.allOf(events).settled().synchronize();

    Rig.until(() -> (usedHeap() - before) / count < 4096);
    assertThat(events).doesNotContainNull(); // Keeps them reachable until here.
  }

  @Test
  void aQueueThatIsDroppedWithItsWorkDoneIsLetGoAndFreesItsHardwareQueue() throws Exception {
    Rig.untilCollected(
        dropAfter(
            executor.queue("dropped").exclusive().open(), queue -> queue.enqueue(rig.step("ran"))));

    assertThat(rig.ran).containsExactly("ran");
    assertThat(executor.queue("next").exclusive().open().hardwareQueue()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void soIsOneWhoseLastCallWasAFence(boolean isShared) throws Exception {
    QueueBuilder<Runnable> options = executor.queue("fenced").exclusive();
    Gate running = rig.gate();
    WeakReference<?> dropped =
        dropAfter(
            (isShared ? options.shared() : options).open(),
            queue -> {
              queue.enqueue(running);
              Uninterruptibly.await(running::awaitEntered);
              queue.fence();
            });

    running.open();

    Rig.untilCollected(dropped);
  }

  @Test
  void aThreadKeepsNoSharedQueueThroughItsDroppedWait() throws Exception {
    Gate running = rig.gate();
    WeakReference<?> closed =
        dropAfter(
            executor.queue("shared").shared().open(),
            queue -> {
              queue.enqueue(running);
              Uninterruptibly.await(running::awaitEntered);
              queue.waitFor(queue.record());
              queue.cancel();
              queue.closeAsync();
            });

    running.open();

    Rig.untilCollected(closed);
  }

  @Test
  void aThreadKeepsNoSharedQueueThroughTheCauseOfItsFailure() {
    Rig.untilCollected(
        dropAfter(
            executor.queue("shared").shared().open(),
            queue -> {
              // It is not thrown, since C1's code can leave a thread holding what it last caught.
              Timeline failed = Timeline.create("failed");
              failed.fail(new FailedRequest(queue));
              queue.waitFor(failed.at(1));
              Uninterruptibly.await(queue.record().settled()::synchronize);
              Call other = Call.start("other", queue::reset);
              Rig.until(other::isDone);
            }));
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void aSharedQueueKeepsNoFailureForAThreadThatHasEnded() throws Exception {
    SoftwareQueue<Runnable> shared = executor.queue("shared").shared().open();
    List<WeakReference<?>> causes = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      Runnable request =
          () -> {
            RuntimeException cause = new IllegalStateException();
            causes.add(new WeakReference<>(cause));
            Timeline failed = Timeline.create("failed");
            failed.fail(cause); // As above, it must not be thrown.
            shared.waitFor(failed.at(1));
          };
      Thread thread = new Thread(request);
      thread.start();
      thread.join();
      Rig.until(() -> shared.reset().isPresent());
    }

    rig.log.clear(); // After a pause of four seconds, it would have the failure too.
    Rig.untilCollected(causes.get(0));
    shared.close();
  }

  @SuppressWarnings({"serial", "unused"})
  private static final class FailedRequest extends RuntimeException {
    private final SoftwareQueue<?> queue;

    FailedRequest(SoftwareQueue<?> queue) {
      this.queue = queue;
    }
  }

  @Test
  void soIsOneThatHasBeenReset() {
    Rig.untilCollected(
        dropAfter(
            executor.newQueue("reset"),
            queue -> {
              queue.cancel();
              queue.reset();
            }));
  }

  @Test
  void oneWithWorkOrAFailureIsKept() throws Exception {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    WeakReference<?> held =
        dropAfter(
            stepped.executor.newQueue("held"),
            queue -> queue.waitFor(Timeline.create("dropped too").at(1)));
    WeakReference<?> failed =
        dropAfter(stepped.executor.newQueue("failed"), queue -> queue.enqueue("!"));
    WeakReference<?> tallied =
        dropAfter(
            stepped.executor.queue("tallied").errorPolicy(ErrorPolicy.failAtBarrier()).open(),
            queue -> queue.enqueue("!"));
    WeakReference<?> done =
        dropAfter(stepped.executor.newQueue("done"), queue -> queue.enqueue("fine"));
    stepped.runAll(1);
    Rig.untilCollected(done);

    assertThat(List.of(held, failed, tallied)).noneMatch(queue -> queue.refersTo(null));
    assertThat(stepped.executor.dump()).contains("held", "failed", "tallied");
  }

  @Test
  void onlyTheLatestFailedQueuesAreKept() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    List<WeakReference<?>> dropped = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      dropped.add(dropAfter(stepped.executor.newQueue("q"), queue -> queue.enqueue("!")));
      stepped.runAll(1);
    }

    Rig.untilCollected(dropped.get(0));
    Rig.untilCollected(dropped.get(1000));
    assertThat(dropped.subList(3000 - 1024, 3000)).noneMatch(queue -> queue.refersTo(null));
    assertThat(Rig.failureOf(stepped.executor::synchronize).queueName()).isEqualTo("q");
  }

  @Test
  @Tag(Rig.HOST_ONLY)
  void onlyTheLatestFailedMovingQueuesAreKept() {
    List<WeakReference<?>> dropped = new ArrayList<>();
    for (int i = 0; i < 1500; i++) {
      dropped.add(
          dropAfter(
              executor.queue("q").anyHardwareQueue().open(),
              queue -> {
                queue.enqueue(Rig.throwing(new IOException()));
                Rig.failureOf(queue::synchronize);
              }));
    }

    Rig.untilCollected(dropped.get(0));
    Rig.untilCollected(dropped.get(100));
    assertThat(dropped.subList(1000, 1500)).noneMatch(queue -> queue.refersTo(null));
    assertThat(Rig.failureOf(executor::synchronize).queueName()).isEqualTo("q");
  }

  private static <C> WeakReference<?> dropAfter(
      SoftwareQueue<C> queue, Consumer<SoftwareQueue<C>> use) {
    use.accept(queue);
    return new WeakReference<>(queue.control());
  }

  @Test
  void aSkippedCommandIsLetGo() throws Exception {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    Gate gate = rig.hold(queue);
    WeakReference<?> skipped = enqueueFresh(queue);
    queue.cancel();
    gate.open();
    Rig.untilCollected(skipped);
  }

  @Test
  void aRequestThatTimedOutBehindAStuckCommandIsLetGo() throws Exception {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> stuck = stepped.executor.newQueue("stuck");
    SteppedExecutor.fill(stuck, 10);
    Event fence = stuck.fence();
    stepped.dispatch();
    Rig.untilCollected(timeOutARequest(stepped.executor));
    assertThat(fence.isComplete()).isFalse();
  }

  @Test
  void aChainOfWaitsDoesNotKeepItsClosedQueues() throws Exception {
    SoftwareQueue<Runnable> queue = executor.newQueue("first");
    WeakReference<?> first = new WeakReference<>(queue.control().state);
    for (int i = 0; i < 3; i++) {
      queue.enqueue(Rig.NO_OP);
      Event closed = queue.closeAsync();
      queue = executor.newQueue("next");
      queue.waitFor(closed);
    }
    queue.synchronize();
    Rig.untilCollected(first);
    queue.close();
  }

  @Test
  void repeatedFencesOnOnePointShareAClaim() throws Exception {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    rig.hold(queue);
    Claim<Runnable> claim = queue.control().claim(queue.control().record());

    assertThat(queue.control().claim(queue.control().record())).isSameAs(claim);
  }

  @Test
  void aWithdrawnClaimIsLetGo() throws Exception {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    rig.hold(queue);
    queue.enqueue(Rig.NO_OP);
    WeakReference<?> withdrawn = claimAndWithdraw(queue.control());
    claimAndWithdraw(queue.control());
    Rig.untilCollected(withdrawn);
  }

  private static WeakReference<?> claimAndWithdraw(QueueControl<Runnable> control) {
    Claim<Runnable> claim = control.claim(control.record());
    claim.withdraw();
    return new WeakReference<>(claim);
  }

  private static WeakReference<?> timeOutARequest(WorkExecutor<String> server) throws Exception {
    try (SoftwareQueue<String> request = server.newQueue("request")) {
      request.enqueue("request");
      assertThat(request.synchronize(Duration.ofNanos(1))).isFalse();
      request.cancel();
      return new WeakReference<>(request.control().state);
    }
  }

  private WeakReference<?> enqueueFresh(SoftwareQueue<Runnable> queue) {
    Runnable command = rig.step("fresh");
    queue.enqueue(command);
    return new WeakReference<>(command);
  }

  @Test
  void aWithdrawnClaimBehindOneInForceIsLetGo() {
    SteppedExecutor<Runnable> stepped =
        SteppedExecutor.ofTasks(DeviceKind.INLINE, 1, SystemParker.INSTANCE);
    SoftwareQueue<Runnable> queue = stepped.executor.newQueue("q");
    queue.enqueue(Rig.NO_OP);
    Event fence = queue.fence();
    queue.enqueue(Rig.NO_OP);
    WeakReference<Claim<Runnable>> withdrawn =
        new WeakReference<>(queue.control().claim(queue.control().record()));
    queue.control().alert();

    withdrawn.get().withdraw();
    queue.enqueue(Rig.NO_OP);
    queue.fence();

    Rig.untilCollected(withdrawn);
    assertThat(fence.isComplete()).isFalse();
  }

  @Test
  void aDroppedQueueWithACountedFailureIsKept() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    stepped.executor.queue("q").errorPolicy(ErrorPolicy.failAtBarrier()).open().enqueue("!fails");
    stepped.runAll(1);

    Rig.untilCollected(new WeakReference<>(new Object()));

    assertThat(stepped.executor.stats()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBatchThatIsRefusedIsLetGo(boolean isCancelled) {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    queue.enqueue(Rig.NO_OP);
    if (isCancelled) {
      queue.cancel();
    }
    List<Runnable> batch = Arrays.asList(rig.step("refused"), isCancelled ? Rig.NO_OP : null);
    WeakReference<?> refused = new WeakReference<>(batch.get(0));

    assertThatThrownBy(() -> queue.enqueueAll(batch))
        .isInstanceOf(isCancelled ? CommandFailedException.class : NullPointerException.class);
    batch.set(0, null);

    Rig.untilCollected(refused);
    assertThat(queue.reset().isPresent()).isEqualTo(isCancelled);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theFutureOfACommandDoesNotKeepItsQueue(boolean isRefused) {
    List<CompletableFuture<?>> kept = new ArrayList<>();

    Rig.untilCollected(submitAndClose(isRefused, kept));

    assertThat(kept.get(0).isCompletedExceptionally()).isEqualTo(isRefused);
  }

  @ParameterizedTest
  @ValueSource(strings = {"command", "key", "scope", "continuation"})
  @Tag(Rig.HOST_ONLY)
  void aDerivedFutureDoesNotKeepTheValueBeforeIt(String kind) {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    CompletableFuture<Object> first =
        switch (kind) {
          case "command" -> SoftwareQueue.supplyAsync(queue, Object::new);
          case "key" -> KeyedExecutor.<String>create(executor).submit("key", Object::new);
          case "scope" -> Scope.open(executor, "scope").finish(Object::new);
          default -> queue.submit(Rig.NO_OP).thenApply(none -> new Object());
        };
    CompletableFuture<Void> nextStep = new CompletableFuture<>();
    CompletableFuture<Void> early = first.thenCompose(value -> nextStep);
    WeakReference<?> value = new WeakReference<>(first.join());
    queue.submit(Rig.NO_OP).join();
    CompletableFuture<Void> late = first.thenRun(Rig.NO_OP);
    first = null;

    Rig.untilCollected(value);

    nextStep.complete(null);
    assertThat(List.of(early, late)).allMatch(future -> future.join() == null);
  }

  @Test
  void aFutureThatFailsBeforeItsWorkIsOverDoesNotKeepItsCallable() throws Exception {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    Gate gate = rig.hold(queue);
    List<Callable<?>> fresh = new ArrayList<>(List.of(Executors.callable(rig.step("skipped"))));
    WeakReference<?> callable = new WeakReference<>(fresh.get(0));
    CompletableFuture<?> kept = SoftwareQueue.supplyAsync(queue, fresh.remove(0));

    ExecutorInternals.failAsStalled(queue, 0, new Error("stalled"));
    Rig.until(kept::isDone);
    gate.open();

    Rig.untilCollected(callable);
    assertThat(kept).isCompletedExceptionally();
  }

  @Test
  void aFutureThatIsRefusedOnItsSecondTryDoesNotKeepItsCommand() {
    List<Runnable> fresh = new ArrayList<>(List.of(rig.step("refused")));
    WeakReference<?> command = new WeakReference<>(fresh.get(0));

    CompletableFuture<?> kept =
        CoreInternals.refuseAfterPlacing(executor.newQueue("q").control().state, fresh.remove(0));

    Rig.untilCollected(command);
    assertThat(kept).isCompletedExceptionally();
  }

  @Test
  void aWaitForRoomThatHasEndedIsLetGo() {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");

    Rig.untilCollected(new WeakReference<>(queue.control().state.roomFutures().lineForRoom(1)));

    assertThat(queue.tryEnqueue(Rig.NO_OP)).isTrue();
  }

  @Test
  void anIdleHostThreadKeepsNoRingOfItsLastQueue() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    SoftwareQueue<Runnable> queue = stepped.executor.newQueue("last");
    queue.enqueue(Rig.NO_OP);
    WeakReference<?> ring = new WeakReference<>(queue.control().state.slots);
    queue.closeAsync();
    stepped.runDry();

    queue = null;

    Rig.untilCollected(ring);
    assertThat(stepped.executor.isHealthy()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theEventOfAFinishedQueueKeepsNoTableOfLatenciesOrOfSignals(boolean hasLatencies) {
    SteppedExecutor<Runnable> driver = Race.stepped(DeviceKind.BLOCKING, 1);
    long before = usedHeap();
    QueueBuilder<Runnable> builder = driver.executor.queue("large").capacity(1 << 20);
    SoftwareQueue<Runnable> queue =
        (hasLatencies ? builder.recordLatencies() : builder.exclusive()).open();
    queue.enqueue(Rig.NO_OP);

    Event end = queue.closeAsync();
    driver.runDry();

    Rig.until(() -> usedHeap() - before < (4 << 20)); // A table has 8 MiB.
    assertThat(end.isComplete()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCompletionThatItsUserHasCancelledIsLetGo(boolean isClosing) throws Exception {
    int count = 5_000;
    SoftwareQueue<Runnable> queue = executor.newQueue("busy");
    rig.hold(queue);
    if (isClosing) {
      queue.closeAsync();
    }
    long before = usedHeap();

    for (int i = 0; i < count; i++) {
      queue.completion().cancel(false);
    }

    Rig.until(() -> (usedHeap() - before) / count < 100 && Rig.waitersOn(queue) == 0);
  }

  private WeakReference<?> submitAndClose(boolean isRefused, List<CompletableFuture<?>> futures) {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    if (isRefused) {
      queue.cancel();
    }
    futures.add(queue.submit(Rig.NO_OP));
    Rig.until(futures.get(0)::isDone);
    queue.closeAsync();
    return new WeakReference<>(queue.control().state);
  }

  private static long usedHeap() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    return memory.getHeapMemoryUsage().getUsed();
  }
}
