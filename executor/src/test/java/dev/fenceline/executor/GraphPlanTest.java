package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.graph.Graph;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How a graph is planned and sent, on a device that the test steps. */
@Tag(Rig.HOST_ONLY)
class GraphPlanTest {
  private final Graph.Builder<String, Void> builder = Graph.builder("g");

  @Test
  void aChainIsOneBatchWhateverEdgesItsOthersImply() {
    List<Graph.Node> nodes = new ArrayList<>();
    IntStream.range(0, 5)
        .forEach(i -> nodes.add(builder.add("n" + i, nodes.toArray(Graph.Node[]::new))));
    builder.add("beside");
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(2, Trait.IN_ORDER);

    builder.build().launch(stepped.executor.newQueue("q", 0), null);

    assertThat(stepped.executor.totals().accepted()).as("the launch and all six").isEqualTo(7);
    stepped.dispatch();
    assertThat(stepped.hardware(1).commandsHeld()).isOne();
  }

  @Test
  void onADeviceThatIsNotInOrderEachNodeWaitsForTheOneBefore() {
    builder.add("second", builder.add("first"));
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);

    Event launched = builder.build().launch(stepped.executor.newQueue("q"), null);

    assertThat(stepped.runAll(0)).isOne();
    assertThat(launched.isComplete()).isTrue();
  }

  @Test
  void theEdgesThatAreLeftAreExactlyThoseThatNoOthersImply() {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 200; round++) {
      int size = 1 + random.nextInt(30);
      boolean[][] reaches = new boolean[size][size];
      Graph.Builder<String, Void> graph = Graph.builder("random");
      List<Graph.Node> nodes = new ArrayList<>();
      for (int to = 0; to < size; to++) {
        int[] after = to == 0 ? new int[0] : random.ints(random.nextInt(5), 0, to).toArray();
        nodes.add(
            graph.add("c", Arrays.stream(after).mapToObj(nodes::get).toArray(Graph.Node[]::new)));
        for (int from : after) {
          for (int before = 0; before < size; before++) {
            reaches[before][to] |= before == from || reaches[before][from];
          }
        }
      }
      List<String> needed = new ArrayList<>();
      for (int pair = 0; pair < size * size; pair++) {
        int from = pair / size;
        int to = pair % size;
        if (reaches[from][to]
            && IntStream.range(0, size).noneMatch(via -> reaches[from][via] && reaches[via][to])) {
          needed.add("  n%d -> n%d;".formatted(from, to));
        }
      }

      assertThat(graph.build().toDot().lines().filter(line -> line.contains("->")))
          .containsExactlyElementsOf(needed);
    }
  }

  @Test
  void aLongChainLosesItsEdgesFromFarBackAndNoOthers() {
    List<Graph.Node> nodes = new ArrayList<>(List.of(builder.add("root"), builder.add("apart")));
    for (int i = 2; i < 10_000; i++) {
      nodes.add(builder.add("c", nodes.get(0), nodes.get(i == 2 ? 0 : i - 1)));
    }
    builder.add("last", nodes.get(1), nodes.get(9_999));

    assertThat(builder.build().toDot().lines().filter(line -> line.contains("->")))
        .hasSize(10_000)
        .contains("  n1 -> n10000;");
  }

  @Test
  void dotKeepsEachLabelAsText() {
    Graph.Builder<String, Void> graph = Graph.builder("a \"graph\"\\");
    graph.callback(none -> {}, graph.add("c").named("\"]; n0 -> n0 \\N &lt;\n").pinnedTo(1));

    assertThat(graph.build().toDot())
        .isEqualTo(
            """
            digraph {
              label="a \\"graph\\"\\\\";
              n0 [shape=box, label="\\"]; n0 -> n0 \\\\N &amp;lt;\\\\u000a (on hardware queue 1)"];
              n1 [shape=ellipse, label="node 1"];
              n0 -> n1;
            }
            """);
  }

  @Test
  void aQuickGraphGoesAsOneBatchUntilItTurnsSlow() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(2);
    Graph.Builder<Runnable, Long> fan = Graph.builder("fan");
    IntStream.range(0, 20).forEach(i -> fan.bind(nanos -> () -> stepped.advance(nanos)));
    Graph<Runnable, Long> graph = fan.build();
    SoftwareQueue<Runnable> queue = stepped.executor.newQueue("q");
    List<Long> sentAtOnce = new ArrayList<>();

    for (long nanos : List.of(10L, 10L, 1_000_000L, 1_000_000L, 1_000_000L, 10L, 10L)) {
      graph.launch(queue, nanos);
      sentAtOnce.add(stepped.executor.totals().depth() - 1);
      stepped.runDry();
    }

    assertThat(sentAtOnce).containsExactly(2L, 20L, 20L, 2L, 2L, 2L, 20L);
  }

  @Test
  void aHighQueueLendsItsPriorityToTheNodesOfALaunch() {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    List<String> ran = new ArrayList<>();
    Function<String, Runnable> slow =
        label ->
            () -> {
              ran.add(label);
              stepped.advance(1_000_000);
            };
    for (int i = 0; i < 10; i++) {
      stepped.executor.newQueue("bulk").enqueueAll(Collections.nCopies(30, slow.apply("bulk")));
    }
    Graph.Builder<Runnable, Void> fan = Graph.builder("fan");
    IntStream.range(0, 12).forEach(i -> fan.add(slow.apply("node")));
    SoftwareQueue<Runnable> high = stepped.executor.queue("high").priority(Priority.HIGH).open();
    high.waitFor(fan.build().launch(stepped.executor.newQueue("q"), null));
    high.record();

    stepped.runDry();

    assertThat(ran.lastIndexOf("node")).isLessThan(20);
  }
}
