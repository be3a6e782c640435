package dev.fenceline.executor.graph;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.fenceline.device.Labelled;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.core.Entry;
import dev.fenceline.executor.core.Receipt;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.lifecycle.ApiAccess;
import dev.fenceline.executor.lifecycle.ApiAccess.QueueParts;
import dev.fenceline.queues.Bounds;
import dev.fenceline.queues.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Commands and their dependencies, which are built once and launched many times.
 *
 * <pre>{@code
 * Graph.Builder<Runnable, Request> steps = Graph.builder("answer");
 * Graph.Node parsed = steps.bind(request -> request::parse);
 * Graph.Node user = steps.bind(request -> request::findUser, parsed);
 * Graph.Node stock = steps.bind(request -> request::findStock, parsed);
 * steps.bind(request -> request::reply, user, stock);
 * Graph<Runnable, Request> answer = steps.build();
 *
 * Event replied = answer.launch(queue, request);
 * }</pre>
 *
 * <p>A launch takes one slot of its queue, and is ordered there as one command is. Each node runs
 * after those that it depends on, and sees what they did. Nodes with no path between them may run
 * at once or in any order, so none may wait for another. A node that fails has its dependants
 * skipped, and the others still run. The launch then fails as a command would, with a message that
 * names the node.
 *
 * <p>A graph is immutable, and belongs to no executor. Any threads may launch it at once.
 *
 * @param <C> the device's command type
 * @param <A> the type of a launch's argument
 */
public final class Graph<C, A extends @Nullable Object> {
  /** The most nodes that a graph may have, with those of the graphs that it includes. */
  public static final int MOST_NODES = 10_000_000;

  /** The most dependencies that a graph may have, counted in the same way. */
  public static final int MOST_EDGES = 100_000_000;

  private final Definition definition;

  /** Made by the first thread that needs it, under the definition's lock, and then stored. */
  private volatile @Nullable Plan plan;

  private Graph(Definition definition) {
    this.definition = definition;
  }

  /**
   * Begins a graph.
   *
   * @param <C> the device's command type
   * @param <A> the type of a launch's argument
   * @param name for messages and traces
   * @return a builder with no nodes
   */
  public static <C, A extends @Nullable Object> Builder<C, A> builder(String name) {
    return new Builder<>(requireNonNull(name, "name is null"));
  }

  /** {@return the name that its builder was given} */
  public String name() {
    return definition.name;
  }

  /** {@return how many nodes it has, with those of the graphs that it includes} */
  public int size() {
    return definition.allNodes;
  }

  /**
   * Calls each binding with the argument, on this thread, and adds the launch to a queue. It blocks
   * and throws as {@link SoftwareQueue#enqueue} does, and also throws what a binding throws. It has
   * then added nothing. The first launch plans the graph, in time that is in step with its size.
   *
   * @param queue what orders the launch, and has its failure
   * @param argument what the bindings are given
   * @return the event for the launch and all that is before it
   * @throws IllegalArgumentException if a node is pinned to a hardware queue that the device lacks
   * @throws IllegalStateException if one is pinned to that of another queue which is exclusive
   */
  public Event launch(SoftwareQueue<C> queue, A argument) {
    QueueParts<C> parts = partsOf(queue);
    return eventOf(parts, parts.producer().add(newLaunch(parts, argument)));
  }

  /**
   * Like {@link #launch}, but returns nothing at once if the queue is full. The bindings have been
   * called in either case.
   *
   * @param queue what orders the launch, and has its failure
   * @param argument what the bindings are given
   * @return the event, if the launch was added
   */
  public Optional<Event> tryLaunch(SoftwareQueue<C> queue, A argument) {
    QueueParts<C> parts = partsOf(queue);
    return Optional.ofNullable(parts.producer().offer(newLaunch(parts, argument)))
        .map(receipt -> eventOf(parts, receipt));
  }

  /**
   * {@return the graph as it runs, in Graphviz's DOT language} That has the nodes of the graphs
   * that it includes, and lacks the edges that others imply.
   */
  public String toDot() {
    return Dot.of(plan());
  }

  @Override
  public String toString() {
    return "Graph[%s, %d nodes]".formatted(Text.quote(name()), size());
  }

  private Plan plan() {
    Plan made = plan;
    if (made == null) {
      synchronized (definition) {
        made = requireNonNullElseGet(plan, () -> new Plan(definition));
        plan = made;
      }
    }
    return made;
  }

  private Entry<C> newLaunch(QueueParts<C> parts, A argument) {
    RuntimeException refusal = parts.control().state.refusalIfClosed();
    if (refusal != null) {
      throw refusal;
    }
    return Entry.ofDirective(Launch.prepare(plan(), parts, argument));
  }

  @SuppressWarnings("unchecked") // They are that queue's.
  private static <C> QueueParts<C> partsOf(SoftwareQueue<C> queue) {
    StackSpace.require();
    return (QueueParts<C>) ApiAccess.get().partsOf(requireNonNull(queue, "queue is null"));
  }

  private static Event eventOf(QueueParts<?> parts, Receipt receipt) {
    return (Event) ApiAccess.get().eventAt(parts.control(), parts.control().pointOf(receipt));
  }

  /** A node of one builder, for later nodes to depend on. */
  public static final class Node {
    private final Builder<?, ?> builder;
    private final Definition.Node defined;

    private Node(Builder<?, ?> builder, Definition.Node defined) {
      this.builder = builder;
      this.defined = defined;
    }

    /**
     * Names the node in failures, stalls, traces and DOT. By default it goes by its number, from 0,
     * and by the label of a fixed command that is {@link dev.fenceline.device.Labelled}.
     *
     * @param name any text
     * @return this node
     * @throws IllegalStateException if its graph has been built
     */
    public Node named(String name) {
      builder.requireUnbuilt();
      defined.name = requireNonNull(name, "name is null");
      return this;
    }

    /**
     * Has the node run on one hardware queue. For an included graph, that holds for each of its
     * commands that is not pinned itself.
     *
     * @param hardwareQueue an index, from 0
     * @return this node
     * @throws IllegalArgumentException if the index is negative
     * @throws IllegalStateException if the node is a callback, or its graph has been built
     */
    public Node pinnedTo(int hardwareQueue) {
      builder.requireUnbuilt();
      if (defined.kind == Definition.Kind.CALLBACK) {
        throw new IllegalStateException(
            this + " is a callback, which runs on no hardware queue: pin a command instead");
      }
      defined.pin = (int) Bounds.require("the hardware queue", hardwareQueue, 0, Integer.MAX_VALUE);
      return this;
    }

    @Override
    public String toString() {
      return defined.describeIn(builder.name);
    }
  }

  /**
   * Collects a graph's nodes, for one thread at a time. A node can depend only on earlier ones, so
   * there is never a cycle. Each method that adds one throws {@link IllegalArgumentException} for a
   * node of another builder, and {@link IllegalStateException} beyond {@link #MOST_NODES} or {@link
   * #MOST_EDGES}, or after {@link #build}. It has then added nothing.
   *
   * @param <C> the device's command type
   * @param <A> the type of a launch's argument
   */
  public static final class Builder<C, A extends @Nullable Object> {
    private final String name;
    private final List<Definition.Node> nodes = new ArrayList<>();
    private int allNodes;
    private int allEdges;
    private boolean isBuilt;

    private Builder(String name) {
      this.name = name;
    }

    /**
     * Adds a command, which is the same in each launch.
     *
     * @param command what to run
     * @param after the nodes that must end first
     * @return its node
     */
    public Node add(C command, Node... after) {
      requireNonNull(command, "command is null");
      String label = command instanceof Labelled labelled ? labelled.label() : null;
      Node node = addNode(Definition.Kind.COMMAND, command, after);
      node.defined.name = label;
      return node;
    }

    /**
     * Adds a command that each launch makes from its argument.
     *
     * @param binding is called once by each launch, on the launching thread
     * @param after the nodes that must end first
     * @return its node
     */
    public Node bind(Function<? super A, ? extends C> binding, Node... after) {
      return addNode(Definition.Kind.BOUND, requireNonNull(binding, "binding is null"), after);
    }

    /**
     * Adds a task for the host, which runs on a daemon thread of its own. It may block and use the
     * whole API, as a {@link SoftwareQueue#callback(Runnable)} may.
     *
     * @param task is given the launch's argument
     * @param after the nodes that must end first
     * @return its node
     */
    public Node callback(Consumer<? super A> task, Node... after) {
      return addNode(Definition.Kind.CALLBACK, requireNonNull(task, "task is null"), after);
    }

    /**
     * Adds another graph, with the same argument. It ends when all its nodes have.
     *
     * @param graph what to run
     * @param after the nodes that must end before any of its own begins
     * @return its node
     */
    public Node include(Graph<C, ? super A> graph, Node... after) {
      return addGraph(graph, null, after);
    }

    /**
     * Like {@link #include(Graph, Node...)}, with an argument that each launch makes from its own.
     *
     * @param <B> the type of that graph's argument
     * @param graph what to run
     * @param argument is called once by each launch, on the launching thread
     * @param after the nodes that must end before any of its own begins
     * @return its node
     */
    public <B extends @Nullable Object> Node include(
        Graph<C, B> graph, Function<? super A, ? extends B> argument, Node... after) {
      return addGraph(graph, requireNonNull(argument, "argument is null"), after);
    }

    /**
     * Ends the building.
     *
     * @return the graph
     */
    public Graph<C, A> build() {
      isBuilt = true;
      return new Graph<>(new Definition(name, nodes, allNodes, allEdges));
    }

    private Node addGraph(Graph<?, ?> graph, @Nullable Function<?, ?> argument, Node[] after) {
      Definition inner = requireNonNull(graph, "graph is null").definition;
      return addNode(Definition.Kind.GRAPH, new Definition.Included(inner, argument), after);
    }

    private Node addNode(Definition.Kind kind, Object content, Node[] after) {
      requireUnbuilt();
      int[] dependencies = new int[requireNonNull(after, "after is null").length];
      for (int i = 0; i < after.length; i++) {
        if (requireNonNull(after[i], "after contains null").builder != this) {
          throw new IllegalArgumentException(
              "%s is of another builder than graph %s: use its own nodes, or include that graph"
                  .formatted(after[i], Text.quote(name)));
        }
        dependencies[i] = after[i].defined.index;
      }
      Definition inner = content instanceof Definition.Included included ? included.graph() : null;
      count(
          1L + (inner == null ? 0 : inner.allNodes),
          (long) after.length + (inner == null ? 0 : inner.allEdges));
      Definition.Node defined = new Definition.Node(nodes.size(), kind, content, dependencies);
      nodes.add(defined);
      return new Node(this, defined);
    }

    private void count(long moreNodes, long moreEdges) {
      if (allNodes + moreNodes > MOST_NODES || allEdges + moreEdges > MOST_EDGES) {
        throw new IllegalStateException(
            ("graph %s would have %d nodes and %d edges, where %d and %d are the most: split it"
                    + " into several launches")
                .formatted(
                    Text.quote(name),
                    allNodes + moreNodes,
                    allEdges + moreEdges,
                    MOST_NODES,
                    MOST_EDGES));
      }
      allNodes += (int) moreNodes;
      allEdges += (int) moreEdges;
    }

    private void requireUnbuilt() {
      if (isBuilt) {
        throw new IllegalStateException(
            "graph %s has been built, and cannot change: include it in another"
                .formatted(Text.quote(name)));
      }
    }
  }
}
