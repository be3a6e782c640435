package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.executor.keyed.KeyedExecutor;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Futures that wait behind slow continuations hold their producers back. */
@Tag(Rig.HOST_ONLY)
class FutureBacklogTest {
  private static final int BATCH = 1000;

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

  /** Commands add the futures, since those are not held back. */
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
