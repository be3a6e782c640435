package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * G11 must add no deadlock. These programs wait only for earlier events, and for values that the
 * host was to signal. So once the timelines have failed, every event has to settle, however the
 * queues were cancelled.
 */
@Tag(Rig.LENGTHY)
@Tag(Rig.HOST_ONLY)
class SettlingCyclesTest {
  private static final int PROGRAMS = 3000;

  @Test
  void everyEventSettlesWhateverWasCancelled() {
    for (int seed = 0; seed < PROGRAMS; seed++) {
      Program program = new Program(new Random(seed));
      for (int step = 0; step < 40; step++) {
        program.step();
      }
      program.end();

      assertThat(program.events)
          .as("the events of seed %d", seed)
          .allMatch(event -> event.settled().isComplete());
    }
  }

  private static final class Program {
    final List<Event> events = new ArrayList<>();

    private final Random random;
    private final SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(3);
    private final List<Timeline> timelines = List.of(Timeline.create("a"), Timeline.create("b"));
    private final List<SoftwareQueue<String>> queues;

    /** The queues signal even values, and each wait for a timeline is for an odd one. */
    private long lastSignalled;

    Program(Random random) {
      this.random = random;
      this.queues = IntStream.range(0, 5).mapToObj(this::open).toList();
    }

    void step() {
      SoftwareQueue<String> queue = pick(queues);
      try {
        switch (random.nextInt(12)) {
          case 0, 1 -> queue.waitFor(perhapsSettled(pick(timelines).at(lastSignalled + 1)));
          case 2, 3, 4, 5 -> queue.waitFor(perhapsSettled(pickEvent()));
          case 6 -> queue.signal(pick(timelines), lastSignalled += 2);
          case 7 -> queue.enqueue(random.nextInt(4) == 0 ? "!fails" : "works");
          case 8 -> queue.cancel();
          case 9 -> queue.reset();
          case 10 -> stepped.dispatch();
          default -> stepped.step(random.nextInt(3));
        }
      } catch (CommandFailedException refused) {
        queue.reset();
      }
      events.add(queue.record());
    }

    void end() {
      timelines.forEach(timeline -> timeline.fail(new IllegalStateException("the end")));
      stepped.runDry();
      events.forEach(Event::failure);
    }

    private SoftwareQueue<String> open(int index) {
      QueueBuilder<String> options = stepped.executor.queue("q" + index).hardwareQueue(index % 3);
      return (index == 0 ? options.shared() : options).open();
    }

    private Event pickEvent() {
      return events.isEmpty() || random.nextBoolean() ? pick(queues).record() : pick(events);
    }

    private Event perhapsSettled(Event event) {
      return random.nextBoolean() ? event.settled() : event;
    }

    private <T> T pick(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }
}
