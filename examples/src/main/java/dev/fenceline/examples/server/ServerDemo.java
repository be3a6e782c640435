package dev.fenceline.examples.server;

import dev.fenceline.executor.CommandFailedException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Three tenants on one server: one is sound, one has a bug, and one is too slow. */
public final class ServerDemo {
  private ServerDemo() {}

  /** Gives each reply to the consumer, as a line of text. */
  public static void run(Consumer<String> lines) {
    Consumer<int[]> fill = buffer -> Arrays.fill(buffer, 1);
    Consumer<int[]> overrun = buffer -> buffer[buffer.length] = 1;
    Consumer<int[]> scan = buffer -> Arrays.parallelPrefix(buffer, Integer::sum);
    try (Server server = new Server(3, 1 << 16)) {
      Map<String, CompletableFuture<Long>> replies = new LinkedHashMap<>();
      replies.put("sound", server.submit("sound", List.of(fill, scan), Duration.ofSeconds(10)));
      replies.put("buggy", server.submit("buggy", List.of(overrun, scan), Duration.ofSeconds(10)));
      replies.put(
          "slow",
          server.submit("slow", Collections.nCopies(100_000, scan), Duration.ofMillis(200)));
      replies.forEach(
          (tenant, reply) ->
              lines.accept("%-6s %s".formatted(tenant, reply.handle(ServerDemo::describe).join())));
    }
  }

  private static String describe(@Nullable Long sum, @Nullable Throwable failure) {
    if (failure instanceof CommandFailedException failed) {
      return "FAILED     kernel %d threw %s".formatted(failed.position(), failed.getCause());
    }
    return failure == null ? "DONE       " + sum : "TIMED_OUT  " + failure.getMessage();
  }
}
