package dev.fenceline.executor.programs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.rig.SteppedDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a program on the shipped executor with one thread, and holds it to the model at each step.
 */
final class Interpreter {
  private static final int RECENT_EVENTS = 5;

  private final SteppedExecutor<Runnable> rig;
  private final List<ModelQueue> queues;
  private final List<Hardware> hardware;
  private final Caller caller;
  private final List<Throwable> reported = new ArrayList<>();
  private final List<HostSource> hostSources = new ArrayList<>();
  private final ModelFutures futures = new ModelFutures();

  private Interpreter(Program program) {
    SteppedDevice<Runnable> device =
        SteppedDevice.ofTasks(program.kind(), program.hardwareQueues(), program.depth());
    rig =
        new SteppedExecutor<>(
            UnaryOperator.identity(), device, new ImpatientParker(), program.firstPosition());
    queues =
        IntStream.range(0, program.queues().size())
            .mapToObj(number -> new ModelQueue(rig.executor, program, number))
            .toList();
    hardware =
        IntStream.range(0, program.hardwareQueues())
            .mapToObj(index -> new Hardware(device.queue(index), program.kind(), reported))
            .toList();
    caller = new Caller(queues);
  }

  static void run(Program program) throws InterruptedException {
    Interpreter interpreter = new Interpreter(program);
    for (Program.Step step : program.steps()) {
      interpreter.perform(step);
      interpreter.compare();
    }
    interpreter.finish();
  }

  private void perform(Program.Step step) throws InterruptedException {
    ModelQueue queue = queues.get(step.target() % queues.size());
    int index = step.target() % hardware.size();
    int detail = step.detail();
    switch (step.action()) {
      case ENQUEUE ->
          IntStream.rangeClosed(0, detail % 4).forEach(i -> caller.enqueue(queue, false));
      case ENQUEUE_FAILING -> caller.enqueue(queue, true);
      case WAIT -> caller.waitFor(queue, chooseSource(detail));
      case ENQUEUE_BATCH -> caller.enqueueBatch(queue, 1 + detail % queue.capacity);
      case WAIT_FOR_THE_HOST -> caller.waitFor(queue, chooseHostSource(detail));
      case END_A_HOST_SOURCE -> chooseHostSource(detail | 1).end(detail % 5 == 0);
      case FUTURE -> futures.add(caller.record(queue));
      case SUBMIT -> caller.submit(queue, detail % 5 == 0, futures);
      case SIGNAL -> caller.signal(queue);
      case CALLBACK -> caller.callback(queue);
      case RUN_CALLBACK -> {
        answerSignals();
        queue.runCallback();
      }
      case RECORD -> caller.record(queue);
      case SETTLE -> caller.settle(chooseSource(detail));
      case FENCE -> caller.fence(queue);
      case SYNCHRONIZE -> caller.synchronize(queue);
      case RESET -> caller.reset(queue);
      case CANCEL -> cancel(queue);
      case CLOSE -> caller.close(queue);
      case DISPATCH -> rig.dispatch(index);
      case TAKE -> hardware.get(index).take();
      case FINISH -> hardware.get(index).finish(detail);
      case ANSWER_SIGNALS -> answerSignals();
      case RUN_DRY -> runDry(other -> other == index || (detail >> other & 1) == 1);
      case LET_TIME_PASS -> rig.advance(1L << (detail % 24));
    }
  }

  private ModelEvent chooseSource(int detail) {
    int age = detail / 4 % RECENT_EVENTS;
    ModelEvent source =
        detail % 2 == 0 || age >= caller.events.size()
            ? caller.record(queues.get(detail / 2 % queues.size()))
            : caller.events.get(caller.events.size() - 1 - age);
    return detail % 7 == 6 ? source.settled() : source;
  }

  /** An odd detail picks the oldest that has not ended, if there is one. */
  private HostSource chooseHostSource(int detail) {
    HostSource open =
        hostSources.stream().filter(source -> !source.isOver()).findFirst().orElse(null);
    if (open != null && detail % 2 == 1) {
      return open;
    }
    hostSources.add(new HostSource(detail % 4 < 2));
    return hostSources.get(hostSources.size() - 1);
  }

  private void cancel(ModelQueue queue) {
    if (queue.hasWaitThatOnlyTheModelHasPassed()) {
      caller.record(queue); // Or the cancel could rightly drop that wait, or not.
      answerSignals();
    }
    queue.real.cancel();
    queue.cancel();
    if (queue.exclusive) {
      hardware.get(queue.real.hardwareQueue()).returnUnbegunSlice();
    }
  }

  private void compare() {
    boolean moved = true;
    while (moved) {
      moved = queues.stream().anyMatch(ModelQueue::advance);
    }
    caller.events.forEach(ModelEvent::checkIfComplete);
    checkSignals(false);
    futures.check();
  }

  private void checkSignals(boolean atRest) {
    for (ModelQueue queue : queues) {
      for (Slot slot : queue.slots) {
        if (slot instanceof Signalling signal) {
          signal.check(atRest);
        }
      }
    }
  }

  /** The device does nothing meanwhile, so an event that is over must not need it. */
  private void answerSignals() {
    rig.answerSignals();
    compare();
    checkSignals(true);
    for (ModelEvent event : caller.events) {
      assertThat(event.real().isComplete())
          .as("G3: %s is over", event.real())
          .isEqualTo(event.isOver());
    }
  }

  /** Runs some hardware queues until they sleep, while the others are stuck. */
  private void runDry(IntPredicate running) {
    boolean busy = true;
    while (busy) {
      answerSignals();
      busy =
          IntStream.range(0, hardware.size())
              .filter(running)
              .mapToObj(hardware::get)
              .anyMatch(queue -> queue.take() || queue.finish(0));
    }
    for (ModelQueue queue : queues) {
      if (running.test(queue.real.hardwareQueue())) {
        assertThat(queue.hasReadyCommand()).as("G5, G9: %s is left with work", queue).isFalse();
        queue.surelySettled = queue.over;
      }
    }
  }

  private void finish() {
    hostSources.forEach(source -> source.end(false));
    do {
      runDry(index -> true);
    } while (queues.stream().anyMatch(ModelQueue::runCallback));
    reported.removeAll(futures.finish());
    for (ModelQueue queue : queues) {
      assertThat(queue.over).isEqualTo(queue.slots.size());
      assertThat(queue.real.stats().depth()).as("G9: unsettled in %s", queue).isZero();
      assertThat(queue.real.stats().skipped())
          .as("G7: skipped in %s", queue)
          .isEqualTo(queue.skipped);
      assertThat(queue.real.stats().inDoubt())
          .as("G7: in doubt in %s", queue)
          .isEqualTo(queue.inDoubt);
      assertThat(ExecutorInternals.waitersOn(queue.real)).as("G8: waiters on %s", queue).isZero();
    }
    checkClose();
  }

  /**
   * A failure that a queue did not stop for may also be thrown by a dependant, so it is not
   * counted.
   */
  private void checkClose() {
    List<Throwable> thrown = new ArrayList<>(causesOf(catchThrowable(rig.executor::close)));
    for (ModelQueue queue : queues) {
      if (queue.policy == Program.Policy.HANDLER) {
        assertThat(queue.handled).as("G7: the handler of %s", queue).isEqualTo(queue.passed);
      } else if (!queue.counted.isEmpty()) {
        assertThat(thrown)
            .as("G7: the count of %s", queue)
            .contains(ModelQueue.firstOf(queue.counted).cause);
      }
    }
    for (ModelQueue queue : queues) {
      thrown.removeAll(queue.passed);
      reported.removeAll(queue.passed);
    }
    hostSources.forEach(source -> thrown.removeAll(List.of(source.cause)));
    reported.removeAll(caller.collected);
    assertThat(thrown)
        .as("G7: the failures that close() throws")
        .containsExactlyInAnyOrderElementsOf(reported);
  }

  private static List<Throwable> causesOf(Throwable thrown) {
    return thrown == null
        ? List.of()
        : Stream.concat(Stream.of(thrown), Stream.of(thrown.getSuppressed()))
            .map(Throwable::getCause)
            .toList();
  }
}
