package dev.fenceline.executor.graph;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.ChildQueue;
import dev.fenceline.queues.Text;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What all launches of a graph share: its steps, and the edges between them that are needed. Steps
 * go by their index in the {@link Expansion}. Only the {@link #spreading} ever changes.
 */
final class Plan {
  static final int NONE = -1;

  final String name;

  /** What a trace and a dump call a launch. */
  final String description;

  final List<Expansion.Step> steps;
  final List<Expansion.Derivation> derivations;

  /** For each step, how many it waits for. */
  final int[] dependencyCounts;

  /** For each step, the command that can follow it in one batch, or {@link #NONE}. */
  final int[] nextInChain;

  // The steps of each kind, in order.
  final int[] commands;
  final int[] bindings;
  final int[] callbacks;

  /** For each step that is a fixed command, that command. */
  final @Nullable Object[] fixedCommands;

  /** For each hardware queue that a step is pinned to, the first such step. */
  final SortedMap<Integer, Integer> pins = new TreeMap<>();

  /** How many chains of commands are not pinned. No more can run at once. */
  final int unpinnedChains;

  final Spreading spreading;

  // The steps that wait for step i are those in dependants from start[i] up to start[i + 1].
  private final int[] start;
  private final int[] dependants;

  Plan(Definition graph) {
    Expansion expansion = new Expansion(graph);
    List<int[]> dependencies = expansion.dependencies;
    ImpliedEdges.dropFrom(dependencies);
    name = graph.name;
    description = "a launch of graph " + Text.quote(name);
    steps = expansion.steps;
    derivations = expansion.derivations;
    dependencyCounts = dependencies.stream().mapToInt(after -> after.length).toArray();
    start = new int[size() + 1];
    dependants = invert(dependencies, start);
    commands = indexesOf(Expansion.Step::isCommand);
    bindings = indexesOf(step -> step.is(Definition.Kind.BOUND));
    callbacks = indexesOf(step -> step.is(Definition.Kind.CALLBACK));
    fixedCommands = new Object[size()];
    nextInChain = new int[size()];
    Arrays.setAll(nextInChain, this::findNextInChain);
    int chains = 0;
    for (int command : commands) {
      Expansion.Step step = steps.get(command);
      fixedCommands[command] = step.is(Definition.Kind.COMMAND) ? contentOf(command) : null;
      if (step.pin() != Definition.UNPINNED) {
        pins.putIfAbsent(step.pin(), command);
      } else if (nextInChain[command] == NONE) {
        chains++;
      }
    }
    unpinnedChains = chains;
    boolean fitsOneBatch =
        pins.isEmpty()
            && callbacks.length == 0
            && commands.length > 0
            && commands.length <= ChildQueue.CAPACITY;
    spreading = new Spreading(fitsOneBatch, commands.length, chains);
  }

  int size() {
    return steps.size();
  }

  /** As its node's kind says. Not for a join. */
  Object contentOf(int step) {
    return requireNonNull(steps.get(step).node()).content;
  }

  int dependantCount(int step) {
    return start[step + 1] - start[step];
  }

  int dependant(int step, int index) {
    return dependants[start[step] + index];
  }

  private int findNextInChain(int step) {
    if (dependantCount(step) != 1 || !steps.get(step).isCommand()) {
      return NONE;
    }
    int next = dependant(step, 0);
    boolean canFollow =
        dependencyCounts[next] == 1
            && steps.get(next).isCommand()
            && steps.get(next).pin() == steps.get(step).pin();
    return canFollow ? next : NONE;
  }

  private int[] indexesOf(Predicate<Expansion.Step> test) {
    return IntStream.range(0, size()).filter(index -> test.test(steps.get(index))).toArray();
  }

  /** Fills in where each step's dependants start, and returns them all. */
  private static int[] invert(List<int[]> dependencies, int[] start) {
    for (int[] after : dependencies) {
      for (int other : after) {
        start[other]++;
      }
    }
    for (int step = 1; step < start.length; step++) {
      start[step] += start[step - 1];
    }
    int[] all = new int[start[start.length - 1]];
    for (int step = dependencies.size() - 1; step >= 0; step--) {
      for (int other : dependencies.get(step)) {
        all[--start[other]] = step;
      }
    }
    return all;
  }
}
