package dev.fenceline.examples.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ServerTest {
  private static final Duration AMPLE = Duration.ofSeconds(30);

  private final Server server = new Server(100, 16);

  @Test
  void oneTenantFailsAloneAndEveryBufferComesBack() throws Exception {
    Consumer<int[]> addOne = buffer -> Arrays.setAll(buffer, i -> buffer[i] + 1);
    Consumer<int[]> overrun = buffer -> buffer[buffer.length] = 1;
    List<Consumer<int[]>> failingEarly = new ArrayList<>(Collections.nCopies(2000, addOne));
    failingEarly.set(1, overrun);
    try (server) {
      List<Future<Long>> sound = new ArrayList<>();
      List<Future<Long>> buggy = new ArrayList<>();
      for (int i = 0; i < 50; i++) {
        sound.add(server.submit("sound", List.of(addOne, addOne), AMPLE));
        buggy.add(server.submit("buggy", failingEarly, AMPLE));
      }

      for (int i = 0; i < 50; i++) {
        assertThat(sound.get(i).get()).isEqualTo(32);
        assertThatThrownBy(buggy.get(i)::get)
            .hasMessageContaining("position 2")
            .hasRootCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
      }
    }
    assertThat(server.buffersInUse()).isZero();
  }

  @Test
  void aRequestThatTimesOutIsCancelledAndKeepsItsBufferUntilItsCommandEnds() throws Exception {
    CountDownLatch begun = new CountDownLatch(1);
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    AtomicBoolean ranLater = new AtomicBoolean();
    Consumer<int[]> stuck =
        buffer -> {
          begun.countDown();
          released.join();
        };
    try (server) {
      // On a slow machine a deadline can pass before the command has begun, so ask until it has.
      while (begun.getCount() > 0) {
        Future<Long> reply =
            server.submit(
                "slow", List.of(stuck, buffer -> ranLater.set(true)), Duration.ofMillis(50));
        assertThatThrownBy(reply::get).hasCauseInstanceOf(TimeoutException.class);
      }

      assertThat(server.buffersInUse()).isPositive();
      released.complete(true);
    }
    assertThat(server.buffersInUse()).isZero();
    assertThat(ranLater).isFalse();
  }
}
