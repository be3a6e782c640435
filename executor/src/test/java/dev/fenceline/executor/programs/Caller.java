package dev.fenceline.executor.programs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.rig.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Makes a user's calls on the real queues and on the model, and compares the answers. */
final class Caller {
  final List<ModelEvent> events = new ArrayList<>();

  /** The causes that this caller has been given. */
  final Set<Throwable> collected = new HashSet<>();

  private final List<ModelQueue> queues;

  Caller(List<ModelQueue> queues) {
    this.queues = queues;
  }

  void enqueue(ModelQueue queue, boolean fails) {
    Command command = new Command(queue, 0, fails, fencedAheadOf(queue));
    add(List.of(command), () -> queue.real.tryEnqueue(command));
  }

  /** A failed queue does not throw, but gives a future that has failed already. */
  void submit(ModelQueue queue, boolean fails, ModelFutures futures) {
    Command command = new Command(queue, 0, fails, fencedAheadOf(queue));
    if (queue.closed) {
      add(List.of(command), () -> queue.real.trySubmit(command).isPresent());
      return;
    }
    long before = queue.real.stats().accepted();
    Optional<CompletableFuture<Void>> future = queue.real.trySubmit(command);
    if (future.isPresent() && queue.real.stats().accepted() == before) {
      assertThat(future.get()).as("G12: the refused %s", command).isCompletedExceptionally();
      onRefused(queue, ModelFutures.failureOf(future.get()));
    } else {
      add(List.of(command), future::isPresent);
      future.ifPresent(made -> futures.add(command, made));
    }
  }

  void enqueueBatch(ModelQueue queue, int size) {
    List<Command> batch =
        IntStream.range(0, size)
            .mapToObj(offset -> new Command(queue, offset, false, fencedAheadOf(queue)))
            .toList();
    add(batch, unlessFull(() -> queue.real.enqueueAll(batch)));
  }

  void callback(ModelQueue queue) {
    HostCall call = new HostCall(queue);
    add(List.of(call), unlessFull(call::enqueue));
  }

  void signal(ModelQueue queue) {
    Signalling signal = new Signalling(queue);
    add(List.of(signal), unlessFull(() -> queue.real.signal(signal.timeline, 1)));
  }

  void waitFor(ModelQueue queue, Source source) {
    add(List.of(new Wait(queue, source)), unlessFull(() -> queue.real.waitFor(source.real())));
    queue.lendPriority();
  }

  ModelEvent record(ModelQueue queue) {
    return keep(queue.real.record(), queue);
  }

  void settle(ModelEvent event) {
    events.add(event.settled());
  }

  void fence(ModelQueue queue) {
    keep(queue.real.fence(), queue);
    queue.fenced = queue.slots.size();
  }

  void close(ModelQueue queue) {
    keep(queue.real.closeAsync(), queue);
    queue.closed = true;
  }

  void synchronize(ModelQueue queue) throws InterruptedException {
    ModelEvent before = queue.policy == Program.Policy.FAIL_AT_BARRIER ? record(queue) : null;
    Status answer;
    try {
      answer = queue.real.synchronize(Duration.ofDays(1)) ? Status.SUCCEEDED : Status.PENDING;
    } catch (CommandFailedException failure) {
      collected.add(failure.getCause());
      answer = Status.FAILED;
      queue.onThrownAtBarrier(failure);
    }
    if (answer != Status.PENDING) {
      assertThat(Status.of((before != null ? before : record(queue)).real()))
          .as("synchronize on %s", queue)
          .isEqualTo(answer);
    }
  }

  void reset(ModelQueue queue) {
    if (queue.closed) {
      assertThatIllegalStateException().isThrownBy(queue.real::reset);
      return;
    }
    Optional<CommandFailedException> cleared = queue.real.reset();
    checkRefusal(queue, cleared.orElse(null));
    if (cleared.isPresent()) {
      queue.epoch = new ModelEpoch(queue.epoch.number + 1);
    }
  }

  private List<Command> fencedAheadOf(ModelQueue queue) {
    return queues.stream()
        .filter(other -> other != queue && other.real.hardwareQueue() == queue.real.hardwareQueue())
        .filter(other -> other.priority.compareTo(queue.priority) >= 0)
        .flatMap(ModelQueue::claimed)
        .toList();
  }

  private static BooleanSupplier unlessFull(Runnable call) {
    return () -> {
      try {
        call.run();
        return true;
      } catch (ImpatientParker.WouldBlock full) {
        return false;
      }
    };
  }

  private void add(List<? extends Slot> slots, BooleanSupplier attempt) {
    Slot slot = slots.get(slots.size() - 1);
    ModelQueue queue = slot.queue;
    if (queue.closed) {
      assertThatIllegalStateException().as("G10").isThrownBy(attempt::getAsBoolean);
      return;
    }
    try {
      if (attempt.getAsBoolean()) {
        assertThat(slot.index - queue.over).as("G8: slots in use").isLessThan(queue.capacity);
        queue.slots.addAll(slots);
      } else {
        assertThat(slot.index - queue.surelySettled)
            .as("G8: slots in a full queue")
            .isGreaterThanOrEqualTo(queue.capacity);
      }
      checkRefusal(queue, null);
    } catch (CommandFailedException failure) {
      checkRefusal(queue, failure);
    }
  }

  private void checkRefusal(ModelQueue queue, CommandFailedException failure) {
    if (failure == null) {
      assertThat(queue.epoch.refusing).as("G7: %s hides its failure", queue).isFalse();
    } else {
      onRefused(queue, failure);
    }
  }

  private void onRefused(ModelQueue queue, Throwable failure) {
    assertThat(queue.mayRefuse()).as("G7: a failure reaches %s without cause", queue).isTrue();
    queue.epoch.refusing = true;
    collected.addAll(ModelFutures.chainOf(failure));
  }

  private ModelEvent keep(Event real, ModelQueue queue) {
    ModelEvent event = new ModelEvent(real, queue);
    events.add(event);
    queue.points.add(event.end());
    return event;
  }
}
