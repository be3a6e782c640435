package dev.fenceline.examples.server;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Three tenants on one server: one is sound, one has a bug, and one is too slow. */
public final class ServerDemo {
  private ServerDemo() {}

  /** Gives each reply to the consumer, as a line of text. */
  public static void run(Consumer<String> lines) throws InterruptedException, ExecutionException {
    Consumer<int[]> fill = buffer -> Arrays.fill(buffer, 1);
    Consumer<int[]> overrun = buffer -> buffer[buffer.length] = 1;
    Consumer<int[]> scan = buffer -> Arrays.parallelPrefix(buffer, Integer::sum);
    try (Server server = new Server(new BufferPool(2, 1 << 16))) {
      Map<String, Future<Reply>> replies = new LinkedHashMap<>();
      replies.put("sound", server.submit("sound", List.of(fill, scan), Duration.ofSeconds(10)));
      replies.put("buggy", server.submit("buggy", List.of(overrun, scan), Duration.ofSeconds(10)));
      replies.put(
          "slow",
          server.submit("slow", Collections.nCopies(100_000, scan), Duration.ofMillis(200)));
      for (Map.Entry<String, Future<Reply>> entry : replies.entrySet()) {
        Reply reply = entry.getValue().get();
        lines.accept("%-6s %-10s %s".formatted(entry.getKey(), reply.outcome(), reply.detail()));
      }
    }
  }
}
