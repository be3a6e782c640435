package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.executor.keyed.KeyedExecutor;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Futures that wait for a helper hold their producers back. */
@Tag(Rig.HOST_ONLY)
class FutureBacklogTest {
  private static final int BACKLOG = 65_536;
  private static final int CAPACITY = 1024;

  @RegisterExtension final Rig rig = new Rig();

  /** No future is completed until this is. */
  private final CompletableFuture<Void> mayComplete = new CompletableFuture<>();

  private final WorkExecutor<Runnable> executor =
      rig.build(
          rig.builder(rig.newDevice(1))
              .completionExecutor(
                  task -> {
                    CompletableFuture<?> unused = mayComplete.thenRunAsync(task);
                  }));
  private final SoftwareQueue<Runnable> queue =
      executor.queue("q").shared().capacity(CAPACITY).open();
  private final AtomicInteger ran = new AtomicInteger();

  @AfterEach
  void letFuturesComplete() {
    mayComplete.complete(null);
  }

  @Test
  void aQueueIsFullForSubmitUntilTheyCatchUp() throws Exception {
    fillQueue();

    assertThat(queue.trySubmit(ran::incrementAndGet)).isEmpty();
    assertThat(queue.tryEnqueue(Rig.NO_OP)).isTrue();
    CompletableFuture<Void> room = queue.whenRoom(1);
    Call blocked = Call.blocked(() -> queue.submit(ran::incrementAndGet).join());
    assertThat(room).isNotDone();

    letFuturesComplete();
    room.join();
    blocked.join();
    assertThat(ran).hasValue(BACKLOG + CAPACITY + 2);
  }

  @Test
  void anInterruptOrACloseRefusesTheCallAndACommandIsNotHeldBack() throws Exception {
    fillQueue();
    Call blocked = Call.blocked(() -> queue.submit(ran::incrementAndGet).join());
    blocked.thread.interrupt();
    assertThat(blocked.thrown()).isInstanceOf(CancellationException.class);

    queue.enqueue(() -> assertThat(queue.submit(ran::incrementAndGet)).isNotDone());
    queue.synchronize();
    queue.close();

    assertThat(ran).hasValue(BACKLOG + CAPACITY + 2);
    assertThatIllegalStateException().isThrownBy(() -> queue.trySubmit(Rig.NO_OP));
  }

  @Test
  void soIsAKeyedExecutor() throws Exception {
    KeyedExecutor<Integer> keyed = KeyedExecutor.create(executor);
    for (int i = 0; i <= BACKLOG; i++) {
      CompletableFuture<?> unused = keyed.submit(i % 10, ran::incrementAndGet);
    }
    keyed.recordAll().synchronize();

    assertThat(keyed.trySubmit(0, ran::incrementAndGet)).isEmpty();
    assertThat(keyed.trySubmit(0, ran::incrementAndGet, Duration.ofMillis(1))).isEmpty();
    Call blocked = Call.blocked(() -> keyed.submit(0, ran::incrementAndGet).join());

    letFuturesComplete();
    blocked.join();
    assertThat(ran).hasValue(BACKLOG + 2);
  }

  private void fillQueue() throws InterruptedException {
    for (int i = 0; i <= BACKLOG + CAPACITY; i++) {
      CompletableFuture<?> unused = queue.submit(ran::incrementAndGet);
    }
    queue.synchronize();
  }
}
