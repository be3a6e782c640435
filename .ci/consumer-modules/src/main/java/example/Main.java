package example;

import dev.fenceline.agrona.AgentDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.graph.Graph;
import dev.fenceline.executor.keyed.KeyedExecutor;
import dev.fenceline.executor.memory.BufferPool;
import dev.fenceline.executor.scope.Scope;
import dev.fenceline.micrometer.WorkExecutorMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Arrays;
import org.agrona.concurrent.AgentRunner;
import org.agrona.concurrent.BackoffIdleStrategy;

/** Prints 1000, by way of an agent, a scope, a pool, a graph and a key, if a meter has counted. */
final class Main {
  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    Graph.Builder<Runnable, int[]> nodes = Graph.builder("fill");
    nodes.bind(cells -> () -> Arrays.fill(cells, 0, 1000, 1));
    AgentDevice device = AgentDevice.withQueues(1);
    try (AgentRunner runner =
            new AgentRunner(
                new BackoffIdleStrategy(), Throwable::printStackTrace, null, device.agent(0));
        WorkExecutor<Runnable> executor = WorkExecutor.create(device);
        KeyedExecutor<String> keyed = KeyedExecutor.create(executor);
        BufferPool<int[]> pool =
            BufferPool.create(bytes -> new int[(int) bytes / 4], cells -> {}, 1 << 20);
        Scope<Runnable> request = Scope.open(executor, "request")) {
      AgentRunner.startOnThread(runner);
      SimpleMeterRegistry registry = new SimpleMeterRegistry();
      new WorkExecutorMetrics(executor, "example").bindTo(registry);

      SoftwareQueue<Runnable> queue = request.newQueue();
      int[] cells = request.own(pool.lease(queue, 4000)).buffer();
      nodes.build().launch(queue, cells);
      int sum = request.finish(() -> Arrays.stream(cells).sum()).join();
      int echoed = keyed.submit("key", () -> sum).join();
      boolean hasCounted = registry.get("fenceline.accepted").functionCounter().count() > 0;
      System.out.println(hasCounted ? echoed : 0);
    }
  }
}
