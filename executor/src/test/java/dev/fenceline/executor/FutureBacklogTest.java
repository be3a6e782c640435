package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.executor.keyed.KeyedExecutor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Futures that wait behind slow continuations hold their producers back. */
@Tag(Rig.HOST_ONLY)
class FutureBacklogTest {
  private static final int BATCH = 1000;
  private static final String PAUSED = "paused for the continuations of earlier futures";

  @RegisterExtension final Rig rig = new Rig();

  /** While the test holds it, only ten futures a second become done. */
  private final ReentrantLock lock = new ReentrantLock();

  private final WorkExecutor<Runnable> executor = rig.start(1);
  private final SoftwareQueue<Runnable> queue = executor.queue("q").shared().capacity(BATCH).open();
  private final KeyedExecutor<String> keyed = KeyedExecutor.create(executor);

  @AfterEach
  void letContinuationsRun() {
    if (lock.isHeldByCurrentThread()) {
      lock.unlock();
    }
  }

  @Test
  void aQueueIsFullForSubmitUntilTheyCatchUp() throws Exception {
    addBacklog(65, () -> queue.submit(Rig.NO_OP));
    assertThat(queue.trySubmit(Rig.NO_OP)).isPresent();
    queue.synchronize();
    addBacklog(5, () -> queue.submit(Rig.NO_OP));

    assertThat(queue.trySubmit(Rig.NO_OP)).isEmpty();
    assertThat(queue.tryEnqueue(Rig.NO_OP)).isTrue();
    CompletableFuture<Void> room = queue.whenRoom(1);
    Call blocked = Call.blocked(() -> queue.submit(rig.step("held back")).join());
    assertThat(room).isNotDone();

    letContinuationsRun();
    room.join();
    blocked.join();
    assertThat(rig.ran).containsExactly("held back");
  }

  @Test
  void anInterruptACancelOrACloseEndsThatWait() throws Exception {
    addBacklog(70, () -> queue.submit(Rig.NO_OP));
    Call.Body submit = () -> queue.submit(rig.step("refused")).join();

    Call interrupted = Call.blocked(submit);
    interrupted.thread.interrupt();
    assertThat(interrupted.thrown()).hasMessageContaining("interrupted");

    Call cancelled = Call.blocked(submit);
    queue.cancel();
    assertThat(cancelled.thrown()).isInstanceOf(CancellationException.class);
    assertThat(queue.trySubmit(Rig.NO_OP).orElseThrow()).isCancelled();
    queue.reset();

    Call closed = Call.blocked(submit);
    queue.closeAsync();
    assertThat(closed.thrown()).hasMessageContaining("closed");
    assertThat(rig.ran).isEmpty();
  }

  @Test
  void aKeyedExecutorIsFullForSubmitUntilTheyCatchUp() throws Exception {
    addBacklog(70, () -> keyed.submit("key", () -> 1));
    Timeline failed = Timeline.create("failed");
    failed.fail(new ArithmeticException());
    keyed.waitFor("stopped", failed.at(1));

    assertThat(keyed.trySubmit("key", () -> 1)).isEmpty();
    assertThat(keyed.trySubmit("key", () -> 1, Duration.ofMillis(1))).isEmpty();
    assertThat(keyed.trySubmit("stopped", () -> 1).orElseThrow()).isCompletedExceptionally();
    Call blocked = Call.blocked(() -> keyed.submit("key", () -> 1).join());

    letContinuationsRun();
    blocked.join();
  }

  @Test
  void aCloseEndsThatWaitToo() throws Exception {
    addBacklog(70, () -> keyed.submit("key", () -> 1));
    Call blocked = Call.blocked(() -> keyed.submit("key", () -> 1).join());

    keyed.closeAsync();

    assertThat(blocked.thrown()).hasMessageContaining("closed");
    assertThatIllegalStateException().isThrownBy(() -> keyed.trySubmit("key", () -> 1));
  }

  @Test
  void aCommandThatSubmitsItsSuccessorIsPausedAndLosesNothing() throws Exception {
    feedItselfUntilHeld(queue::submit);
  }

  @Test
  void soIsAKeyedTask() throws Exception {
    feedItselfUntilHeld(next -> keyed.submit("key", Executors.callable(next)));
  }

  @Test
  void pausingKeysTakesNoneOfTheirRoom() {
    int keys = 40_000;
    AtomicInteger left = new AtomicInteger(200_000);
    AtomicInteger ended = new AtomicInteger();
    lock.lock();
    for (int i = 0; i < keys; i++) {
      String key = "key " + i;
      keyed.execute(
          key,
          new Runnable() {
            @Override
            public void run() {
              if (left.decrementAndGet() < 0) {
                ended.incrementAndGet();
                return;
              }
              CompletableFuture<?> unused =
                  keyed.submit(key, Executors.callable(this)).thenRun(() -> passTheLock());
            }
          });
    }

    Rig.until(() -> executor.dump().contains(PAUSED));
    letContinuationsRun();

    Rig.until(() -> ended.get() == keys);
  }

  @Test
  void aQueueWithOnlyOneFreeSlotIsPausedToo() {
    feedItselfUntilHeld(executor.queue("small").shared().capacity(2).open()::submit);
  }

  @Test
  void aPausedQueuesFenceDelaysNoOtherQueue() throws Exception {
    pauseForLong();
    queue.fence();
    SoftwareQueue<Runnable> neighbour = executor.newQueue("neighbour");

    neighbour.enqueue(rig.step("neighbour"));
    neighbour.synchronize();

    assertThat(rig.ran).containsExactly("neighbour");
    assertThat(executor.dump()).contains(PAUSED);
  }

  @Test
  void aCancelEndsAPause() throws Exception {
    pauseForLong();
    Event all = queue.record();

    queue.cancel();

    Rig.until(all.settled()::isComplete);
    assertThat(executor.dump()).contains(PAUSED);
  }

  @Test
  void aCloseWaitsForPausedKeys() throws Exception {
    startChain(next -> keyed.submit("key", Executors.callable(next)), executor);
    keyed.execute("other", rig.step("behind the pause"));

    Call close = Call.blocked(executor::close);
    letContinuationsRun();

    close.join();
    assertThat(rig.ran).containsExactly("behind the pause");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theWatchdogTakesNoPauseForAStall(boolean isKeyed) {
    List<StallException> stalls = new CopyOnWriteArrayList<>();
    WorkExecutor<Runnable> watched =
        rig.build(
            rig.builder(rig.newDevice(1))
                .watchdog(Watchdog.reportAfter(Duration.ofMillis(200)).onStall(stalls::add)));
    SoftwareQueue<Runnable> own = watched.queue("own").shared().open();
    KeyedExecutor<String> keys = KeyedExecutor.create(watched);
    Function<Runnable, CompletableFuture<?>> submit =
        isKeyed ? next -> keys.submit("key", Executors.callable(next)) : own::submit;
    startChain(submit, watched);
    SoftwareQueue<Runnable> feeder = watched.newQueue("feeder");
    feeder.enqueue(
        () -> {
          for (int i = 0; i < BATCH; i++) { // These make the pause last as long as the test.
            CompletableFuture<?> unused = submit.apply(Rig.NO_OP);
          }
        });
    Rig.until(feeder.record()::isComplete);
    stalls.clear(); // On a slow machine, a command may have taken that long.

    for (String name : List.of("stalled first", "stalled next")) {
      watched.newQueue(name).waitFor(Timeline.create("never").at(1));
      Rig.until(() -> stalls.stream().anyMatch(stall -> stall.queueName().equals(name)));
    }

    assertThat(stalls).allMatch(stall -> stall.queueName().startsWith("stalled"));
  }

  @Test
  void aContinuationThatKeepsAQueueFullIsHeldToo() throws Exception {
    SoftwareQueue<Runnable> full = executor.queue("full").shared().capacity(1).open();
    Gate gate = rig.hold(queue);
    lock.lock();
    CompletableFuture<Void> producer =
        queue
            .submit(Rig.NO_OP)
            .thenRun(
                () -> {
                  for (int i = 0; i < 135_000; i++) {
                    CompletableFuture<?> unused = full.submit(Rig.NO_OP).thenRun(this::passTheLock);
                  }
                });
    gate.open();

    Rig.until(() -> executor.dump().contains(PAUSED));
    letContinuationsRun();

    producer.join();
  }

  /** Returns once a command that submits itself without end has been paused. */
  private void startChain(
      Function<Runnable, CompletableFuture<?>> submit, WorkExecutor<Runnable> owner) {
    lock.lock();
    CompletableFuture<?> unused =
        submit.apply(
            new Runnable() {
              @Override
              public void run() {
                if (lock.isLocked()) {
                  CompletableFuture<?> unused = submit.apply(this).thenRun(() -> passTheLock());
                }
              }
            });
    Rig.until(() -> owner.dump().contains(PAUSED));
  }

  /** A chain alone is just one future too far behind, and one is done every 100 ms. */
  private void pauseForLong() throws InterruptedException {
    startChain(queue::submit, executor);
    SoftwareQueue<Runnable> feeder = executor.newQueue("feeder");
    feeder.enqueue(
        () -> {
          for (int i = 0; i < BATCH - 10; i++) {
            CompletableFuture<?> unused = queue.submit(Rig.NO_OP).thenRun(this::passTheLock);
          }
        });
    feeder.synchronize();
  }

  private void feedItselfUntilHeld(Function<Runnable, CompletableFuture<?>> submit) {
    int all = 200_000;
    AtomicInteger ran = new AtomicInteger();
    AtomicInteger continued = new AtomicInteger();
    AtomicInteger mostBehind = new AtomicInteger();
    Runnable command =
        new Runnable() {
          @Override
          public void run() {
            mostBehind.accumulateAndGet(ran.get() - continued.get(), Math::max);
            if (ran.incrementAndGet() < all) {
              CompletableFuture<?> unused =
                  submit
                      .apply(this)
                      .thenRun(
                          () -> {
                            continued.incrementAndGet();
                            passTheLock();
                          });
            }
          }
        };
    lock.lock();
    CompletableFuture<?> unused = submit.apply(command);

    Rig.until(() -> executor.dump().contains(PAUSED));
    letContinuationsRun();

    Rig.until(() -> continued.get() == all - 1);
    assertThat(mostBehind.get()).isBetween(2 * 65_536 - BATCH, 2 * 65_536 + 2 * BATCH);
  }

  /** Commands add the futures, since those are held back only at twice as many. */
  private void addBacklog(int batches, Supplier<CompletableFuture<?>> submit) throws Exception {
    if (!lock.isHeldByCurrentThread()) {
      lock.lock();
    }
    SoftwareQueue<Runnable> feeder = executor.newQueue("feeder");
    for (int batch = 0; batch < batches; batch++) {
      feeder.enqueue(
          () -> {
            for (int i = 0; i < BATCH; i++) {
              CompletableFuture<?> unused = submit.get().thenRun(this::passTheLock);
            }
          });
      feeder.synchronize();
      executor.synchronize();
    }
  }

  @SuppressWarnings("LockNotBeforeTry")
  private void passTheLock() {
    lock.lock();
    lock.unlock();
  }
}
