package dev.fenceline.executor.programs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.ErrorPolicy;
import dev.fenceline.executor.Priority;
import dev.fenceline.executor.QueueBuilder;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The sequential model of a queue: a list of slots, of which a growing prefix is over. It knows
 * nothing of ranges, windows or signals. It is told what the device did, and works out the rest.
 */
final class ModelQueue {
  final SoftwareQueue<Runnable> real;
  final long firstPosition;
  final int capacity;
  final Priority priority;
  final boolean exclusive;
  final Program.Policy policy;

  /** The most commands that it may have on the device. */
  final int window;

  final List<Slot> slots = new ArrayList<>();

  /** The ends of its events. */
  final Set<Integer> points = new HashSet<>();

  ModelEpoch epoch = new ModelEpoch(0);
  boolean closed;

  /** Whether a queue of high priority has waited for it, directly or through other queues. */
  boolean mayHaveBorrowed;

  /** The failed commands that its next barrier will report. Events share the list. */
  List<Command> counted = new ArrayList<>();

  /** The causes that its policy has let pass, and those that its handler has been given. */
  final List<Throwable> passed = new ArrayList<>();

  final List<Throwable> handled = new ArrayList<>();

  // Each counts slots from the first.
  int over;
  int fenced;
  int surelySettled;

  int skipped;
  int inDoubt;

  ModelQueue(WorkExecutor<Runnable> executor, Program program, int number) {
    Program.QueueOptions options = program.queues().get(number);
    QueueBuilder<Runnable> builder =
        executor
            .queue("q" + number)
            .hardwareQueue(program.hardwareQueueOf(options))
            .capacity(options.capacity())
            .maxInFlight(options.maxInFlight())
            .priority(options.priority());
    if (options.shared()) {
      builder.shared();
    }
    priority = options.priority();
    policy = options.policy();
    builder.errorPolicy(
        switch (policy) {
          case FAIL_FAST -> ErrorPolicy.failFast();
          case FAIL_AT_BARRIER -> ErrorPolicy.failAtBarrier();
          case HANDLER -> ErrorPolicy.reportTo(failure -> handled.add(failure.getCause()));
        });
    exclusive = program.isExclusive(options);
    real = (exclusive ? builder.exclusive() : builder).open();
    firstPosition = program.firstPosition();
    capacity = options.capacity();
    window = exclusive ? capacity : options.maxInFlight();
  }

  static Command firstOf(List<Command> commands) {
    return commands.stream().min(Comparator.comparingInt(command -> command.index)).orElse(null);
  }

  /** The device has reported a command's failure. */
  void onFailed(Command command) {
    if (policy == Program.Policy.FAIL_FAST) {
      command.epoch.firstReported = Math.min(command.epoch.firstReported, command.index);
      command.epoch.refusing = true;
      return;
    }
    passed.add(command.cause);
    if (policy == Program.Policy.FAIL_AT_BARRIER) {
      counted.add(command);
    }
  }

  void onThrownAtBarrier(CommandFailedException failure) {
    if (epoch.failedAt >= slots.size()
        && !counted.isEmpty()
        && failure.getCause() == firstOf(counted).cause) {
      assertThat(failure.furtherFailures())
          .as("G7: the count of %s", this)
          .isEqualTo(counted.size() - 1);
      counted = new ArrayList<>();
    }
  }

  /** Marks the queues that this one has waited for, to any depth, if it has priority to lend. */
  void lendPriority() {
    if (priority != Priority.HIGH && !mayHaveBorrowed) {
      return;
    }
    for (Slot slot : slots) {
      if (slot instanceof Wait wait
          && wait.source instanceof ModelEvent event
          && !event.queue().mayHaveBorrowed) {
        event.queue().mayHaveBorrowed = true;
        event.queue().lendPriority();
      }
    }
  }

  /** Returns whether another slot is over. */
  boolean advance() {
    int before = over;
    while (over < slots.size() && slots.get(over).conclude()) {
      over++;
    }
    return over > before;
  }

  /** Drops, in each epoch, all that is not over and lies behind the last command taken. */
  void cancel() {
    Set<ModelEpoch> begun = new HashSet<>();
    for (int index = slots.size() - 1; index >= over; index--) {
      Slot slot = slots.get(index);
      if (slot instanceof Command command && command.taken) {
        begun.add(slot.epoch);
      }
      if (!slot.dropped && !begun.contains(slot.epoch)) {
        slot.dropped = true;
        slot.droppedIn = epoch;
      }
    }
    epoch.refusing = true;
  }

  /** A failure in a source reaches the real queue only when its dispatcher comes to the wait. */
  boolean mayRefuse() {
    return epoch.refusing
        || slots.stream()
            .anyMatch(
                slot -> slot.epoch == epoch && slot instanceof Wait wait && wait.hasFailedSource());
  }

  /** The fenced commands that no wait or callback holds back, whose claim is therefore in force. */
  Stream<Command> claimed() {
    return slots.subList(Math.min(surelySettled, fenced), fenced).stream()
        .takeWhile(slot -> !(slot instanceof Wait wait) || wait.source.real().isComplete())
        .takeWhile(slot -> !(slot instanceof HostCall call) || call.ran)
        .filter(Command.class::isInstance)
        .map(Command.class::cast);
  }

  /** Whether the first slot that is not over is a command that the device could take now. */
  boolean hasReadyCommand() {
    return over < slots.size() && slots.get(over) instanceof Command;
  }

  /** Runs the first slot that is not over, if that is a callback, and returns whether it was. */
  boolean runCallback() {
    if (over < slots.size() && slots.get(over) instanceof HostCall call) {
      call.run();
      return true;
    }
    return false;
  }

  boolean hasWaitThatOnlyTheModelHasPassed() {
    return slots.subList(surelySettled, over).stream().anyMatch(Wait.class::isInstance);
  }

  @Override
  public String toString() {
    return real.name();
  }
}
