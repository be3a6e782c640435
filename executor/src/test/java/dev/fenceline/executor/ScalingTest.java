package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Trait;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.SystemParker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cost in step with the work. These count steps and use a small stack, and time nothing. */
class ScalingTest {
  private static final int SMALL_STACK_BYTES = 256 << 10;

  /** The dispatcher reads the clock once for each queue whose commands it considers. */
  @ParameterizedTest
  @ValueSource(ints = {1000, 10_000, 100_000})
  @Tag(Rig.LENGTHY)
  void servingAFenceVisitsOnlyAFewQueuesHoweverManyWait(int queues) {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1, Trait.IN_ORDER);
    LongAdder clockReadings = new LongAdder();
    stepped.onClockRead = clockReadings::increment;
    List<Event> fences = new ArrayList<>();
    for (int i = 0; i < queues; i++) {
      SoftwareQueue<String> queue = stepped.executor.queue("q" + i).capacity(8).open();
      SteppedExecutor.fill(queue, 6);
      fences.add(queue.fence());
    }
    stepped.runAll(1_000_000);

    assertThat(fences).allMatch(Event::isComplete);
    assertThat(clockReadings.sum() / queues).isLessThan(100);
  }

  @ParameterizedTest
  @ValueSource(ints = {1000, 10_000, 100_000})
  @Tag(Rig.LENGTHY)
  void soDoesASynchronizeOfTheWholeExecutor(int queues) throws Exception {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1, Trait.IN_ORDER);
    for (int i = 0; i < queues; i++) {
      SteppedExecutor.fill(stepped.executor.queue("q" + i).capacity(8).open(), 6);
    }
    Call synchronize = Call.blocked(stepped.executor::synchronize);
    LongAdder clockReadings = new LongAdder();
    stepped.onClockRead = clockReadings::increment;

    stepped.runAll(1_000_000);

    synchronize.join();
    assertThat(clockReadings.sum() / queues).isLessThan(100);
  }

  @Test
  void noQueueIsLostIfAllArriveBeforeTheDispatcherLooks() {
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
    List<String> names = IntStream.range(0, 200).mapToObj(i -> "q" + i).toList();
    names.forEach(name -> stepped.executor.newQueue(name).enqueue(name));

    stepped.runAll(1);

    assertThat(stepped.device.ran).containsExactlyInAnyOrderElementsOf(names);
  }

  /** With this many ready queues, the host's thread reads ahead in them. */
  @Test
  void aThousandReadyQueuesOfEveryKindEachRunTheirOwnCommandsInOrder() {
    SteppedExecutor<Runnable> stepped =
        SteppedExecutor.ofTasks(DeviceKind.INLINE, 1, SystemParker.INSTANCE);
    List<List<Integer>> ran = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      QueueBuilder<Runnable> builder = stepped.executor.queue("q" + i);
      SoftwareQueue<Runnable> queue = (i % 2 == 0 ? builder.shared() : builder).open();
      List<Integer> own = new ArrayList<>();
      ran.add(own);
      IntStream.range(0, i % 50).forEach(command -> queue.enqueue(() -> own.add(command)));
      queue.waitFor(Event.allOf());
      queue.enqueue(() -> own.add(-1));
      if (i % 7 == 0) {
        queue.cancel();
      }
      if (i % 3 == 0) {
        queue.closeAsync();
      }
    }
    stepped.runDry();

    for (int i = 0; i < 1000; i++) {
      IntStream all = IntStream.concat(IntStream.range(0, i % 50), IntStream.of(-1));
      assertThat(ran.get(i)).isEqualTo(i % 7 == 0 ? List.of() : all.boxed().toList());
    }
    assertThat(stepped.executor.isHealthy()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aChainOfWaitsMayCrossAnyNumberOfHardwareQueues(boolean throughTimelines) throws Exception {
    int links = 5000;
    SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(links);
    Timeline start = Timeline.create("start");
    Event last = start.at(1);
    for (int i = 0; i < links; i++) {
      SoftwareQueue<String> queue =
          stepped.executor.queue("link").hardwareQueue(i).capacity(2).open();
      queue.waitFor(last);
      if (throughTimelines) {
        Timeline next = Timeline.create("next");
        queue.signal(next, 1);
        last = next.at(1);
      } else {
        last = queue.record();
      }
    }
    stepped.dispatch();

    FutureTask<Void> signal = new FutureTask<>(() -> start.signal(1), null);
    new Thread(null, signal, "signaller", SMALL_STACK_BYTES).start();
    signal.get();

    assertThat(last.isComplete()).isTrue();
    assertThat(last.failure()).isEmpty();
    assertThat(stepped.executor.isHealthy()).isTrue();
  }
}
