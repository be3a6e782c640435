package dev.fenceline.executor.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A graph with those that it includes written out, as one list of <em>steps</em> in which each
 * comes after all that it depends on. Where an included graph follows several nodes, or ends in
 * several, a step that does nothing <em>joins</em> them, so the edges do not multiply. Nothing here
 * recurses.
 */
final class Expansion {
  private static final int NONE = -1;
  private static final int MOST_LEVELS_NAMED = 8;

  final List<Step> steps = new ArrayList<>();

  /** For each step, the indexes of those that it depends on. */
  final List<int[]> dependencies = new ArrayList<>();

  /** The first argument is the launch's own. Each of these makes one more. */
  final List<Derivation> derivations = new ArrayList<>();

  /**
   * One node, where it stands.
   *
   * @param node null for a join
   * @param place the use of a graph that it is part of
   */
  record Step(Definition.@Nullable Node node, Place place) {
    int pin() {
      if (node == null || node.kind == Definition.Kind.CALLBACK) {
        return Definition.UNPINNED;
      }
      return node.pin != Definition.UNPINNED ? node.pin : place.pin;
    }

    boolean is(Definition.Kind kind) {
      return node != null && node.kind == kind;
    }

    boolean isCommand() {
      return is(Definition.Kind.COMMAND) || is(Definition.Kind.BOUND);
    }

    /** Names its node, and those that include it. */
    String describe() {
      StringBuilder text = new StringBuilder(requireNonNull(node).describeIn(place.graph.name));
      Place inner = place;
      for (int level = 0; inner.outer != null && level < MOST_LEVELS_NAMED; level++) {
        text.append(" in ").append(requireNonNull(inner.node).describeIn(inner.outer.graph.name));
        inner = inner.outer;
      }
      return inner.outer == null ? text.toString() : text + " and so on";
    }
  }

  /**
   * How a launch makes the argument of an included graph.
   *
   * @param from the index of an earlier argument
   * @param function what is applied to that
   */
  record Derivation(int from, Function<?, ?> function) {}

  /** One use of a graph. */
  static final class Place {
    final Definition graph;

    /** The index of its argument. */
    final int argument;

    private final int pin;

    // What includes it. Both are null for the graph that is launched.
    private final @Nullable Place outer;
    private final Definition.@Nullable Node node;

    private Place(
        Definition graph,
        int argument,
        int pin,
        @Nullable Place outer,
        Definition.@Nullable Node node) {
      this.graph = graph;
      this.argument = argument;
      this.pin = pin;
      this.outer = outer;
      this.node = node;
    }

    boolean isIncluded() {
      return outer != null;
    }
  }

  Expansion(Definition graph) {
    Deque<Visit> open = new ArrayDeque<>();
    open.push(new Visit(new Place(graph, 0, Definition.UNPINNED, null, null), NONE));
    while (true) {
      Visit visit = open.element();
      if (visit.done < visit.ends.length) {
        addNext(visit, open);
      } else if (open.size() == 1) {
        return;
      } else {
        open.pop();
        Visit outer = open.element();
        outer.ends[outer.done++] = endOf(visit);
      }
    }
  }

  private void addNext(Visit visit, Deque<Visit> open) {
    Place place = visit.place;
    Definition.Node node = place.graph.nodes.get(visit.done);
    int[] after = visit.stepsAfter(node.after);
    if (!(node.content instanceof Definition.Included included)) {
      visit.ends[visit.done++] = add(new Step(node, place), after);
      return;
    }
    int argument = place.argument;
    if (included.argument() != null) {
      derivations.add(new Derivation(argument, included.argument()));
      argument = derivations.size();
    }
    int pin = new Step(node, place).pin();
    open.push(
        new Visit(new Place(included.graph(), argument, pin, place, node), join(place, after)));
  }

  private int endOf(Visit visit) {
    return join(visit.place, visit.stepsAfter(visit.place.graph.lastNodes().toArray()));
  }

  /** A step that ends once all the given ones have, or {@link #NONE} if there are none. */
  private int join(Place place, int[] after) {
    if (after.length <= 1) {
      return after.length == 0 ? NONE : after[0];
    }
    return add(new Step(null, place), after);
  }

  private int add(Step step, int[] after) {
    steps.add(step);
    dependencies.add(after);
    return steps.size() - 1;
  }

  /** How far one use of a graph has been written out. */
  private static final class Visit {
    final Place place;

    /** The step that all of it follows, if any. */
    final int start;

    /** For each of its nodes that is done, the step with which that ends, if any. */
    final int[] ends;

    int done;

    Visit(Place place, int start) {
      this.place = place;
      this.start = start;
      this.ends = new int[place.graph.nodes.size()];
    }

    /** The steps to wait for in place of some of its nodes, in rising order and once each. */
    int[] stepsAfter(int[] nodes) {
      int[] found = nodes.length == 0 ? new int[] {start} : new int[nodes.length];
      for (int i = 0; i < nodes.length; i++) {
        found[i] = ends[nodes[i]];
      }
      Arrays.sort(found);
      int count = 0;
      for (int step : found) {
        if (step != NONE && (count == 0 || found[count - 1] != step)) {
          found[count++] = step;
        }
      }
      return Arrays.copyOf(found, count);
    }
  }
}
