package dev.fenceline.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.WorkExecutor;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The task decorator with Micrometer's context-propagation, as the manual shows it. */
class ContextPropagationTest {
  private static final ThreadLocal<String> TRACE = new ThreadLocal<>();

  @Test
  void commandsCallbacksAndContinuationsSeeTheCallersContext() {
    ContextSnapshotFactory snapshots =
        ContextSnapshotFactory.builder()
            .contextRegistry(new ContextRegistry().registerThreadLocalAccessor("trace", TRACE))
            .build();
    List<String> seen = new CopyOnWriteArrayList<>();
    Runnable note = () -> seen.add(TRACE.get());
    try (WorkExecutor<Runnable> executor =
        WorkExecutor.builder(HostDevice.withQueues(1))
            .taskDecorator(task -> snapshots.captureAll().wrap(task))
            .build()) {
      SoftwareQueue<Runnable> queue = executor.newQueue("request");
      Timeline start = Timeline.create("start");
      queue.waitFor(start.at(1));
      TRACE.set("4bf92f");
      queue.callback(note);
      CompletableFuture<?> last = queue.submit(note).thenRun(note);
      TRACE.remove();
      start.signal(1);
      last.join();
      queue.enqueue(note);
    }

    assertThat(seen).containsExactly("4bf92f", "4bf92f", "4bf92f", null);
  }
}
