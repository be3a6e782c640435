package dev.fenceline.executor.graph;

import dev.fenceline.executor.core.ChildQueue;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * Which steps of one launch may start. For one thread at a time.
 *
 * <pre>
 *   waiting --(all before it have succeeded)--&gt; ready &lt;--&gt; sent --&gt; ended
 *      |                                                            ^
 *      +--(all before it have ended, and one did not succeed)-------+
 * </pre>
 *
 * <p>A command may also be sent while it waits, behind all that it waits for. One that was sent and
 * skipped goes back. A join ends as soon as it is ready.
 */
final class ReadySteps {
  private final Plan plan;

  /** For each step, how many of those that it depends on have not ended. */
  private final int[] waitingFor;

  private final BitSet sent = new BitSet();

  /** The steps that depend on one that did not succeed. */
  private final BitSet skipped = new BitSet();

  private final Deque<Integer> callbacks = new ArrayDeque<>();

  /** The ready commands, by the hardware queue that they are pinned to. */
  private final Map<Integer, Deque<Integer>> commands = new HashMap<>();

  /** Steps that have ended, and whose dependants have not been told. */
  private final Deque<Integer> ended = new ArrayDeque<>();

  private int unended;

  /** The given steps have been sent already. */
  ReadySteps(Plan plan, int[] sentAlready) {
    this.plan = plan;
    this.waitingFor = plan.dependencyCounts.clone();
    this.unended = plan.size();
    for (int step : sentAlready) {
      sent.set(step);
    }
    for (int step = 0; step < waitingFor.length; step++) {
      if (waitingFor[step] == 0 && !sent.get(step)) {
        onReady(step);
      }
    }
  }

  boolean haveAllEnded() {
    return unended == 0;
  }

  /** How many commands with a given pin, or with none, are ready. */
  int countCommands(int pin) {
    return commandsOf(pin).size();
  }

  /**
   * Takes some ready commands for one batch, of which there is at least one.
   *
   * @param withChains whether each is followed by the rest of its chain
   */
  int[] takeCommands(int pin, int most, boolean withChains) {
    Deque<Integer> ready = commandsOf(pin);
    int[] batch = new int[most];
    int size = 0;
    for (int taken = 0; taken < most && size < ChildQueue.CAPACITY && !ready.isEmpty(); taken++) {
      int step = ready.remove();
      while (step != Plan.NONE && size < ChildQueue.CAPACITY) {
        if (size == batch.length) {
          batch = Arrays.copyOf(batch, 2 * size);
        }
        batch[size++] = step;
        sent.set(step);
        step = withChains ? plan.nextInChain[step] : Plan.NONE;
      }
    }
    return size == batch.length ? batch : Arrays.copyOf(batch, size);
  }

  /** Returns {@link Plan#NONE} if none is ready. */
  int takeCallback() {
    return callbacks.isEmpty() ? Plan.NONE : callbacks.remove();
  }

  /** For a step that was sent, and has run. Those of one batch must come in their order. */
  void onEnded(int step, boolean hasFailed) {
    if (hasFailed) {
      skipped.set(step);
    }
    tellDependants(step);
    tellDependantsOfEnded();
  }

  /** For a command that was sent, and has not run. Those of one batch must come in their order. */
  void onReturned(int step) {
    sent.clear(step);
    if (waitingFor[step] == 0) {
      onReady(step);
      tellDependantsOfEnded();
    }
  }

  private void tellDependantsOfEnded() {
    while (!ended.isEmpty()) {
      tellDependants(ended.remove());
    }
  }

  private void tellDependants(int step) {
    unended--;
    boolean skips = skipped.get(step);
    for (int i = 0; i < plan.dependantCount(step); i++) {
      int dependant = plan.dependant(step, i);
      if (skips) {
        skipped.set(dependant);
      }
      if (--waitingFor[dependant] == 0 && !sent.get(dependant)) {
        onReady(dependant);
      }
    }
  }

  private void onReady(int index) {
    Expansion.Step step = plan.steps.get(index);
    if (skipped.get(index) || step.node() == null) {
      ended.add(index);
    } else if (step.isCommand()) {
      commandsOf(step.pin()).add(index);
    } else {
      callbacks.add(index);
    }
  }

  private Deque<Integer> commandsOf(int pin) {
    return commands.computeIfAbsent(pin, key -> new ArrayDeque<>());
  }
}
