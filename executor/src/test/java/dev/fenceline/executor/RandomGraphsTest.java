package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.graph.Graph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Seeded random graphs, with nested graphs, pins, callbacks and failures, against a plain loop. */
class RandomGraphsTest {
  private static final int GRAPHS = Integer.getInteger("programs", 1000) / 5;
  private static final int HARDWARE_QUEUES = 3;

  @RegisterExtension final Rig rig = new Rig();

  /** One launch's argument. Each node stores a hash of the values of all that it depends on. */
  private static final class Run {
    final long[] values;
    final AtomicIntegerArray times;
    final Set<Integer> failing;

    Run(int size, Set<Integer> failing) {
      this.values = new long[size];
      this.times = new AtomicIntegerArray(size);
      this.failing = failing;
    }

    void compute(int node, Set<Integer> after) {
      times.incrementAndGet(node);
      if (failing.contains(node)) {
        throw new ArithmeticException();
      }
      values[node] = after.stream().mapToLong(other -> 31 * values[other]).sum() + node + 1;
    }
  }

  /** Numbers the nodes in the order in which they are made, and notes all that each depends on. */
  private static final class Maker {
    final List<Set<Integer>> ancestors = new ArrayList<>();
    final SplittableRandom random;
    final boolean isPlain;

    Maker(SplittableRandom random) {
      this.random = random;
      this.isPlain = random.nextBoolean();
    }

    Graph<Runnable, Run> make(Set<Integer> before, int depth) {
      Graph.Builder<Runnable, Run> builder = Graph.builder("depth " + depth);
      List<Graph.Node> nodes = new ArrayList<>();
      List<Set<Integer>> covered = new ArrayList<>();
      for (int left = random.nextInt(depth == 0 ? 30 : 5); left > 0; left--) {
        int[] picked =
            nodes.isEmpty()
                ? new int[0]
                : random.ints(random.nextInt(4), 0, nodes.size()).toArray();
        Set<Integer> after = new HashSet<>(before);
        Arrays.stream(picked).forEach(other -> after.addAll(covered.get(other)));
        int first = ancestors.size();
        nodes.add(
            add(
                builder,
                after,
                depth,
                Arrays.stream(picked).mapToObj(nodes::get).toArray(Graph.Node[]::new)));
        Set<Integer> withOwn = new HashSet<>(after);
        IntStream.range(first, ancestors.size()).forEach(withOwn::add);
        covered.add(withOwn);
      }
      return builder.build();
    }

    private Graph.Node add(
        Graph.Builder<Runnable, Run> builder, Set<Integer> after, int depth, Graph.Node[] nodes) {
      int kind = random.nextInt(10);
      if (kind == 0 && depth < 3) {
        Graph<Runnable, Run> inner = make(after, depth + 1);
        return random.nextBoolean()
            ? builder.include(inner, nodes)
            : builder.include(inner, (Run run) -> run, nodes);
      }
      int node = ancestors.size();
      ancestors.add(after);
      if (kind == 1 && !isPlain) {
        return builder.callback(run -> run.compute(node, after), nodes);
      }
      Graph.Node made = builder.bind(run -> () -> run.compute(node, after), nodes);
      return kind == 2 && !isPlain ? made.pinnedTo(random.nextInt(HARDWARE_QUEUES)) : made;
    }

    Run newRun() {
      int size = ancestors.size();
      int failures = size == 0 || random.nextBoolean() ? 0 : random.nextInt(3);
      return new Run(
          size,
          failures == 0
              ? Set.of()
              : random.ints(failures, 0, size).boxed().collect(Collectors.toSet()));
    }

    /** Returns how many nodes fail. */
    int loop(Run run) {
      int failed = 0;
      for (int node = 0; node < ancestors.size(); node++) {
        if (Collections.disjoint(ancestors.get(node), run.failing)) {
          try {
            run.compute(node, ancestors.get(node));
          } catch (ArithmeticException onPurpose) {
            failed++;
          }
        }
      }
      return failed;
    }
  }

  @Test
  @Tag(Rig.LENGTHY)
  void eachLaunchAgreesWithAPlainLoop() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(HARDWARE_QUEUES);
    AtomicInteger reported = new AtomicInteger();
    boolean canSkip =
        rig.newDevice(1).traits().contains(Trait.CAN_SKIP); // A failure loses the other.
    SoftwareQueue<Runnable> queue =
        executor
            .queue("q")
            .errorPolicy(ErrorPolicy.reportTo(failure -> reported.incrementAndGet()))
            .open();
    for (int seed = 0; seed < GRAPHS; seed++) {
      Maker maker = new Maker(new SplittableRandom(seed));
      Graph<Runnable, Run> graph = maker.make(Set.of(), 0);
      for (int launch = 0; launch < 5; launch++) {
        Run run = canSkip ? maker.newRun() : new Run(maker.ancestors.size(), Set.of());
        Run plain = new Run(run.values.length, run.failing);
        int failed = maker.loop(plain);

        graph.launch(queue, run).synchronize();

        for (int node = 0; node < run.values.length; node++) {
          assertThat(run.times.get(node)).as("seed %d", seed).isEqualTo(plain.times.get(node));
          assertThat(run.values[node]).as("seed %d", seed).isEqualTo(plain.values[node]);
        }
        assertThat(reported.getAndSet(0)).as("seed %d", seed).isEqualTo(failed);
      }
    }
  }

  @Test
  @Tag(Rig.LENGTHY)
  void afterACancelAtAnyMomentNothingRunsOnceTheEventHasSettled() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(HARDWARE_QUEUES);
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    List<Runnable> laterChecks = new ArrayList<>();
    for (int seed = 0; seed < 3 * GRAPHS; seed++) {
      Maker maker = new Maker(new SplittableRandom(seed));
      Graph<Runnable, Run> graph = maker.make(Set.of(), 0);
      Run run = new Run(maker.ancestors.size(), Set.of());
      Event launched = graph.launch(queue, run);
      IntStream.range(0, maker.random.nextInt(2000)).forEach(spin -> Thread.onSpinWait());

      queue.cancel();
      launched.settled().synchronize();

      String times = run.times.toString();
      laterChecks.add(() -> assertThat(run.times).hasToString(times));
      assertThat(times).doesNotContain("2");
      if (times.contains("0")) {
        assertThat(launched.failure()).as("seed %d", seed).isPresent();
      }
      queue.reset();
    }
    executor.close();
    laterChecks.forEach(Runnable::run);
  }
}
