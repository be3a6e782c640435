package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.keyed.KeyedExecutor;
import dev.fenceline.executor.keyed.KeyedExecutorBuilder;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Seeded random programs on a keyed executor, against a list of entries for each key. A task may
 * itself make calls and step the other threads, which is as if it had been preempted for that long.
 */
@Tag(Rig.HOST_ONLY)
class KeyedProgramsTest {
  private static final int PROGRAMS = Integer.getInteger("programs", 1000) / 2;
  private static final int THREADS = 3;

  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyProgramAgreesWithTheModel(boolean stopsOnFailure) {
    for (int seed = 0; seed < PROGRAMS; seed++) {
      Program program = new Program(new SplittableRandom(seed), stopsOnFailure);
      program.run();
      assertThat(program.mismatches).as("seed %d", seed).isEmpty();
      rig.log.clear();
    }
  }

  private enum State {
    PENDING,
    RUNNING,
    SUCCEEDED,
    FAILED
  }

  /** A task, or a wait if it has a source. */
  private static final class Slot {
    State state = State.PENDING;
    Event source;

    /** A quiet task takes no time, makes no call and does not throw. */
    boolean isQuiet;
  }

  private static final class Key {
    final Deque<Slot> unsettled = new ArrayDeque<>();
    boolean isStopped;

    int dropUnbegun() {
      List<Slot> unbegun = unsettled.stream().filter(slot -> slot.state == State.PENDING).toList();
      unbegun.forEach(slot -> slot.state = State.FAILED);
      unsettled.removeAll(unbegun);
      return unbegun.size();
    }
  }

  private record Recorded(Event event, List<Slot> covered, boolean wasStopped) {}

  private static final class Program {
    final List<String> mismatches = new ArrayList<>();

    private final SplittableRandom random;
    private final boolean stopsOnFailure;
    private final boolean floods;
    private final int capacity;
    private final int keyCapacity;
    private final SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(THREADS);
    private final KeyedExecutor<Integer> keyed;
    private final List<Key> keys;
    private final List<Recorded> events = new ArrayList<>();
    private final List<Timeline> timelines = new ArrayList<>();
    private final Set<Integer> busyThreads = new HashSet<>();
    private int stepsLeft = 300;

    Program(SplittableRandom random, boolean stopsOnFailure) {
      this.random = random;
      this.stopsOnFailure = stopsOnFailure;
      floods = random.nextInt(3) == 0;
      capacity = 2 + random.nextInt(floods ? 400 : 60);
      keyCapacity = 1 + random.nextInt(capacity - 1);
      keys = Stream.generate(Key::new).limit(1 + random.nextInt(16)).toList();
      KeyedExecutorBuilder options =
          KeyedExecutor.builder(stepped.executor).capacity(capacity).keyCapacity(keyCapacity);
      keyed = (stopsOnFailure ? options.stopKeyOnFailure() : options).build();
    }

    void run() {
      while (stepsLeft > 0) {
        step();
      }
      timelines.forEach(timeline -> timeline.signal(1));
      stepped.runDry();
      compare();
      expect(pending() == 0 && keyed.stats().pending() == 0, "work is left over");
      expect(
          events.stream().allMatch(each -> each.event.settled().isComplete()),
          "an event never settles");
      expect(stepped.executor.isHealthy(), "the device is lost");
    }

    private void step() {
      stepsLeft--;
      int index = random.nextInt(keys.size());
      Key key = keys.get(index);
      if (floods && random.nextInt(25) == 0) {
        flood();
      }
      switch (random.nextInt(20)) {
        case 0, 1 ->
            events.add(
                new Recorded(keyed.record(index), List.copyOf(key.unsettled), key.isStopped));
        case 2 -> addWait(index);
        case 3 -> endATimeline();
        case 4 -> cancelOrReset(index);
        case 5, 6 -> stepAThread();
        default -> addTask(index, false);
      }
      compare();
    }

    /** Two bursts of quick tasks, of which the second may go as a run in order of arrival. */
    private void flood() {
      keys.stream().filter(key -> key.isStopped).forEach(key -> cancelOrReset(keys.indexOf(key)));
      for (int burst = 0; burst < 2; burst++) {
        IntStream.range(0, 40)
            .forEach(i -> addTask(random.nextInt(keys.size()), random.nextInt(50) > 0));
        IntStream.range(0, 3).forEach(i -> stepAThread());
        compare();
      }
    }

    private void addTask(int index, boolean isQuiet) {
      Slot slot = new Slot();
      slot.isQuiet = isQuiet;
      add(
          keys.get(index),
          slot,
          () -> keyed.tryExecute(index, () -> runTask(keys.get(index), slot)));
    }

    private void addWait(int index) {
      Slot slot = new Slot();
      if (events.isEmpty() || random.nextBoolean()) {
        timelines.add(Timeline.create("t"));
        slot.source = timelines.get(timelines.size() - 1).at(1);
      } else {
        slot.source =
            events.get(events.size() - 1 - random.nextInt(Math.min(3, events.size()))).event;
      }
      add(keys.get(index), slot, () -> keyed.tryWaitFor(index, slot.source));
    }

    private void add(Key key, Slot slot, BooleanSupplier call) {
      boolean fits = pending() < capacity && key.unsettled.size() < keyCapacity;
      try {
        boolean isAdded = call.getAsBoolean();
        expect(isAdded == fits && !key.isStopped, "the answer to an add is wrong");
        if (isAdded) {
          key.unsettled.add(slot);
        }
      } catch (CommandFailedException refusal) {
        expect(key.isStopped, "a sound key is refused");
      }
    }

    private void runTask(Key key, Slot slot) {
      passWaits();
      expect(
          key.unsettled.peek() == slot && slot.state == State.PENDING, "a task runs out of turn");
      slot.state = State.RUNNING;
      stepped.advance(!slot.isQuiet && random.nextInt(10) == 0 ? 200_000 : 100);
      for (int nested = !slot.isQuiet && random.nextInt(4) == 0 ? random.nextInt(12) : 0;
          nested > 0 && stepsLeft > 0;
          nested--) {
        step();
      }
      boolean throwing = !slot.isQuiet && random.nextInt(40) == 0;
      key.unsettled.remove(slot);
      slot.state = throwing && stopsOnFailure ? State.FAILED : State.SUCCEEDED;
      if (slot.state == State.FAILED) {
        stop(key);
      }
      if (throwing) {
        throw new ArithmeticException();
      }
    }

    private void endATimeline() {
      if (!timelines.isEmpty()) {
        Timeline timeline = timelines.remove(random.nextInt(timelines.size()));
        if (random.nextInt(6) == 0) {
          timeline.fail(new ArithmeticException());
        } else {
          timeline.signal(1);
        }
      }
    }

    private void cancelOrReset(int index) {
      Key key = keys.get(index);
      if (key.isStopped || random.nextBoolean()) {
        expect(keyed.reset(index).isPresent() == key.isStopped, "the answer to a reset is wrong");
        key.isStopped = false;
      } else {
        expect(keyed.cancel(index) == key.dropUnbegun(), "a cancel drops the wrong number");
      }
    }

    private void stepAThread() {
      int thread = random.nextInt(THREADS);
      if (busyThreads.add(thread)) {
        stepped.runner(thread).step();
        busyThreads.remove(thread);
      }
    }

    /** An event is complete exactly when nothing that it covers is left (G3). */
    private void compare() {
      passWaits();
      for (Recorded each : events) {
        boolean isOver =
            each.covered.stream().allMatch(slot -> slot.state.compareTo(State.RUNNING) > 0);
        boolean hasFailed =
            each.wasStopped || each.covered.stream().anyMatch(slot -> slot.state == State.FAILED);
        expect(each.event.isComplete() == isOver, "an event is early or late");
        expect(
            each.event.failure().isPresent() == (isOver && hasFailed),
            "an event has the wrong outcome");
      }
    }

    private void passWaits() {
      for (Key key : keys) {
        for (Slot first = key.unsettled.peek();
            first != null && first.source != null && first.source.isComplete();
            first = key.unsettled.peek()) {
          if (first.source.failure().isPresent()) {
            stop(key);
          } else {
            key.unsettled.remove().state = State.SUCCEEDED;
          }
        }
      }
    }

    private static void stop(Key key) {
      key.isStopped = true;
      key.dropUnbegun();
    }

    private int pending() {
      return keys.stream().mapToInt(key -> key.unsettled.size()).sum();
    }

    /** An assertion inside a task would only fail that task. */
    private void expect(boolean holds, String otherwise) {
      if (!holds) {
        mismatches.add(otherwise + ", with " + stepsLeft + " steps left");
      }
    }
  }
}
