package dev.fenceline.executor.graph;

import dev.fenceline.queues.Text;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A graph as its builder was given it. It does not change once it is made. */
final class Definition {
  static final int UNPINNED = -1;

  final String name;
  final List<Node> nodes;

  // These count the graphs that it includes.
  final int allNodes;
  final int allEdges;

  /** What a node's content is. */
  enum Kind {
    /** The command. */
    COMMAND,
    /** A function from the argument to a command. */
    BOUND,
    /** A consumer of the argument. */
    CALLBACK,
    /** An {@link Included}. */
    GRAPH
  }

  /**
   * A graph inside another.
   *
   * @param graph the inner one
   * @param argument makes its argument from the outer one's, or is null if they are the same
   */
  record Included(Definition graph, @Nullable Function<?, ?> argument) {}

  Definition(String name, List<Node> nodes, int allNodes, int allEdges) {
    this.name = name;
    this.nodes = List.copyOf(nodes);
    this.allNodes = allNodes;
    this.allEdges = allEdges;
  }

  /** The indexes of the nodes that no other depends on. */
  IntStream lastNodes() {
    BitSet awaited = new BitSet(nodes.size());
    nodes.forEach(node -> Arrays.stream(node.after).forEach(awaited::set));
    return IntStream.range(0, nodes.size()).filter(index -> !awaited.get(index));
  }

  static final class Node {
    final int index;
    final Kind kind;
    final Object content;

    /** The indexes of the nodes that it depends on. */
    final int[] after;

    // Written by the builder's thread, before the graph is built.
    @Nullable String name;
    int pin = UNPINNED;

    Node(int index, Kind kind, Object content, int[] after) {
      this.index = index;
      this.kind = kind;
      this.content = content;
      this.after = after;
    }

    String describeIn(String graph) {
      return "node %s of graph %s"
          .formatted(name == null ? index : Text.quote(name), Text.quote(graph));
    }
  }
}
