package dev.fenceline.examples.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ServerTest {
  private static final Duration AMPLE = Duration.ofSeconds(30);

  private final BufferPool buffers = new BufferPool(3, 8);

  @Test
  void oneTenantFailsAloneAndEveryBufferComesBack() throws Exception {
    Consumer<int[]> addOne = buffer -> Arrays.setAll(buffer, i -> buffer[i] + 1);
    Consumer<int[]> overrun = buffer -> buffer[buffer.length] = 1;
    try (Server server = new Server(buffers)) {
      List<Future<Reply>> sound = new ArrayList<>();
      List<Future<Reply>> buggy = new ArrayList<>();
      for (int i = 0; i < 50; i++) {
        sound.add(server.submit("sound", List.of(addOne, addOne), AMPLE));
        buggy.add(server.submit("buggy", List.of(addOne, overrun), AMPLE));
      }

      for (int i = 0; i < 50; i++) {
        assertThat(sound.get(i).get()).isEqualTo(new Reply(Reply.Outcome.DONE, "16"));
        assertThat(buggy.get(i).get().outcome()).isEqualTo(Reply.Outcome.FAILED);
        assertThat(buggy.get(i).get().detail()).startsWith("kernel 2 threw java.lang.ArrayIndex");
      }
    }
    await().until(() -> buffers.available() == 3);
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
    try (Server server = new Server(buffers)) {
      // On a slow machine a deadline can pass before the command has begun, so ask until it has.
      while (begun.getCount() > 0) {
        Reply reply =
            server
                .submit("slow", List.of(stuck, buffer -> ranLater.set(true)), Duration.ofMillis(50))
                .get();
        assertThat(reply.outcome()).isEqualTo(Reply.Outcome.TIMED_OUT);
      }

      assertThat(buffers.available()).isLessThan(3);
      released.complete(true);
    }
    await().until(() -> buffers.available() == 3);
    assertThat(ranLater).isFalse();
  }
}
