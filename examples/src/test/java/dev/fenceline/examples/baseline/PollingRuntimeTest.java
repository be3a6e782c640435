package dev.fenceline.examples.baseline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The baseline works, and has both of the defects that it stands for. */
class PollingRuntimeTest {
  private static final Duration LONG = Duration.ofSeconds(30);

  private final StreamRuntime runtime = new PollingRuntime(2);
  private final StreamRuntime.Stream a = runtime.open("A", 0);
  private final List<String> ran = new CopyOnWriteArrayList<>();
  private final Semaphore release = new Semaphore(0);

  @AfterEach
  void close() {
    release.release();
    runtime.close();
  }

  @Test
  void aWaitOnAnEventHoldsUpAnIdleHardwareQueue() throws Exception {
    a.enqueue(release::acquireUninterruptibly);
    a.enqueue(() -> ran.add("a"));
    FutureTask<Boolean> waiter =
        new FutureTask<>(
            () -> {
              a.awaitEvent();
              return true;
            });
    Thread thread = new Thread(waiter);
    thread.start();
    await().until(() -> thread.getState() == Thread.State.WAITING);

    StreamRuntime.Stream b = runtime.open("B", 1);
    b.enqueue(() -> ran.add("b"));
    assertThat(b.synchronize(Duration.ofMillis(50))).isFalse();
    release.release();
    assertThat(b.synchronize(LONG)).isTrue();
    assertThat(waiter.get()).isTrue();
    assertThat(ran).containsExactly("a", "b");
  }

  @Test
  void synchronizeWaitsForAnotherProducersLaterCommand() throws Exception {
    a.enqueue(() -> ran.add("a"));
    runtime.open("B", 0).enqueue(release::acquireUninterruptibly);
    await().until(() -> ran.contains("a"));

    assertThat(a.synchronize(Duration.ofMillis(50))).isFalse();
    release.release();
    assertThat(a.synchronize(LONG)).isTrue();
  }
}
