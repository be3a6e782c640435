package dev.fenceline.executor.programs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedQueue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;

/**
 * Plays one hardware queue, in the smallest steps. One that is in order takes a command at a time
 * and reports its failure at once. A timed one takes whole batches, and finishes them in any order.
 */
final class Hardware {
  private final SteppedQueue<Runnable> queue;
  private final boolean timed;
  private final boolean inline;
  private final List<Throwable> reported;
  private final Queue<Held> waiting = new ArrayDeque<>();
  private final List<Held> begun = new ArrayList<>();
  private final List<Held> holdingCredits = new ArrayList<>();

  Hardware(SteppedQueue<Runnable> queue, DeviceKind kind, List<Throwable> reported) {
    this.queue = queue;
    this.timed = kind == DeviceKind.TIMED;
    this.inline = kind == DeviceKind.INLINE;
    this.reported = reported;
    queue.onAccepted =
        batch -> {
          Held held = new Held(batch, List.copyOf(holdingCredits));
          waiting.add(held);
          holdingCredits.add(held);
        };
  }

  /** Returns false if there was nothing to take. */
  boolean take() {
    if (timed || begun.isEmpty()) {
      if (queue.take() == null) {
        return false;
      }
      begun.add(waiting.remove());
    } else if (begun.get(0).exhausted) {
      return false;
    }
    Held held = begun.get(begun.size() - 1);
    do {
      takeCommand(held);
    } while (timed && !held.exhausted);
    if (timed) {
      holdingCredits.remove(held);
      held.batch.consumed();
    }
    return true;
  }

  /** Returns false if no batch was ready to finish. */
  boolean finish(int choice) {
    if (begun.isEmpty() || !begun.get(0).exhausted) {
      return false;
    }
    Held held = begun.remove(choice % begun.size());
    for (Command command : held.commands) {
      if (timed) {
        reportIfFailing(held, command);
      }
      command.finished = true;
    }
    holdingCredits.remove(held);
    queue.complete(held.batch);
    return true;
  }

  /**
   * A host device's thread does this at once after a cancel, and an exclusive queue's waits rely on
   * it.
   */
  void returnUnbegunSlice() {
    if (inline && begun.isEmpty() && take()) {
      finish(0);
    }
  }

  private void takeCommand(Held held) {
    Command command = (Command) held.batch.next();
    held.exhausted = command == null;
    if (command != null) {
      command.run();
      assertThat(held.commands.isEmpty() || !command.queue.points.contains(command.index))
          .as("G3: an event waits for %s, which it does not cover", command)
          .isTrue();
      held.commands.add(command);
      checkWindow(held, command.queue);
      if (!timed) {
        reportIfFailing(held, command);
      }
    }
  }

  private void reportIfFailing(Held held, Command command) {
    if (command.cause != null) {
      held.batch.failed(held.commands.indexOf(command), command.cause);
      command.queue.onFailed(command);
      reported.add(command.cause);
    }
  }

  /** A batch does not say whose it is, so this is checked once it has given a command. */
  private static void checkWindow(Held held, ModelQueue owner) {
    int onDevice =
        Stream.concat(held.ahead.stream(), Stream.of(held))
            .filter(other -> !other.commands.isEmpty() && other.commands.get(0).queue == owner)
            .mapToInt(other -> other.size)
            .sum();
    assertThat(onDevice)
        .as("G6: commands of %s on the device", owner)
        .isLessThanOrEqualTo(owner.window);
  }

  private static final class Held {
    final Batch<Runnable> batch;
    final int size;

    /** The batches that held credits when this one was accepted. */
    final List<Held> ahead;

    final List<Command> commands = new ArrayList<>();
    boolean exhausted;

    Held(Batch<Runnable> batch, List<Held> ahead) {
      this.batch = batch;
      this.size = batch.size();
      this.ahead = ahead;
    }
  }
}
