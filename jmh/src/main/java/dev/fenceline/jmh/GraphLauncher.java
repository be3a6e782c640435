package dev.fenceline.jmh;

import dev.fenceline.device.opencl.ClCommand;
import dev.fenceline.device.opencl.Grid;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.graph.Graph;
import java.util.HashMap;
import java.util.Map;

/** A software queue that is given each burst of launches as one graph, a chain. */
final class GraphLauncher extends Launcher {
  private final SoftwareQueue<ClCommand> queue;
  private final ClCommand command;
  private final Map<Integer, Graph<ClCommand, String>> byLength = new HashMap<>();
  private int length;

  GraphLauncher(CountingKernel counting, SoftwareQueue<ClCommand> queue) {
    super(counting);
    this.queue = queue;
    this.command = counting.program.kernel(CountingKernel.KERNEL).launch(Grid.of(1), counter, 1);
  }

  @Override
  void launch() {
    length++;
  }

  @Override
  void synchronize() throws InterruptedException {
    byLength.computeIfAbsent(length, this::chainOf).launch(queue, "").synchronize();
    length = 0;
  }

  private Graph<ClCommand, String> chainOf(int nodes) {
    Graph.Builder<ClCommand, String> builder = Graph.builder("launches");
    Graph.Node[] before = {};
    for (int i = 0; i < nodes; i++) {
      before = new Graph.Node[] {builder.add(command, before)};
    }
    return builder.build();
  }
}
