package dev.fenceline.proofs.soak;

import dev.fenceline.device.Custodian;
import dev.fenceline.device.Trait;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.QueueBuilder;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.Trace;
import dev.fenceline.executor.graph.Graph;
import dev.fenceline.executor.rig.SteppedDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.Deadline;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Fails each allocation of each call that adds, or all from that one on. Whether or not the queue
 * has taken the slot by then, a command is held exactly if the device gets it. Nor may a timeline
 * keep a promise, or the relay a reservation, for a slot that never comes.
 */
public final class StarvedAdds implements Callable<List<String>> {
  private enum Kind {
    OWNED,
    SHARED,
    TRACED
  }

  @SuppressWarnings("ImmutableEnumChecker")
  private enum Add {
    ENQUEUE(scene -> scene.queue.enqueue("a")),
    TRY_ENQUEUE(scene -> scene.queue.tryEnqueue("a")),
    ENQUEUE_ALL(scene -> scene.queue.enqueueAll(List.of("a", "b"))),
    SUBMIT(scene -> scene.future = scene.queue.submit("a")),
    SIGNAL(scene -> scene.queue.signal(scene.timeline, 1)),
    TRY_SIGNAL(scene -> scene.queue.trySignal(scene.timeline, 1)),
    CALLBACK(scene -> scene.queue.callback(() -> {})),
    TRY_CALLBACK(scene -> scene.queue.tryCallback(() -> {})),
    LAUNCH(scene -> scene.graph.launch(scene.queue, "argument")),
    TRY_LAUNCH(scene -> scene.graph.tryLaunch(scene.queue, "argument"));

    final Consumer<Scene> call;

    Add(Consumer<Scene> call) {
      this.call = call;
    }
  }

  @Override
  public List<String> call() throws ReflectiveOperationException {
    int refused = 0;
    int accepted = 0;
    for (Kind kind : Kind.values()) {
      for (Add add : Add.values()) {
        add.call.accept(new Scene(kind)); // Loads the classes.
        for (int failing : List.of(1, Integer.MAX_VALUE)) {
          boolean hasFailed = true;
          for (int succeeding = 0; hasFailed; succeeding++) {
            Scene scene = new Scene(kind);
            hasFailed =
                FailingAllocations.failDuring(() -> add.call.accept(scene), succeeding, failing);
            boolean isChecked = hasFailed && scene.rig.executor.isHealthy();
            boolean isAccepted = scene.queue.stats().accepted() > 0;
            refused += isChecked && !isAccepted ? 1 : 0;
            accepted += isChecked && isAccepted ? 1 : 0;
            List<String> leaks = scene.finish();
            if (!leaks.isEmpty()) {
              return List.of("%s %s, at allocation %d: %s".formatted(kind, add, succeeding, leaks));
            }
          }
        }
      }
    }
    return Math.min(refused, accepted) < 20
        ? List.of("only %d refused and %d accepted calls were checked".formatted(refused, accepted))
        : List.of();
  }

  private static final class Scene implements Custodian<String> {
    final SteppedExecutor<String> rig;
    final SoftwareQueue<String> queue;
    final Timeline timeline = Timeline.create("t");
    final Graph<String, String> graph;

    @SuppressWarnings("unused")
    Object future;

    private final AtomicInteger holds = new AtomicInteger();
    private final AtomicLong reservations;
    private final long reservationsBefore;

    Scene(Kind kind) throws ReflectiveOperationException {
      SteppedDevice<String> device = SteppedDevice.ofLabels(1, Trait.IN_ORDER);
      device.custodian = this;
      rig =
          new SteppedExecutor<>(
              options -> kind == Kind.TRACED ? options.trace(Trace.withCapacity(100)) : options,
              device);
      QueueBuilder<String> options = rig.executor.queue("q");
      queue = (kind == Kind.SHARED ? options.shared() : options).open();
      Graph.Builder<String, String> nodes = Graph.builder("g");
      nodes.add("b", nodes.callback(argument -> {}, nodes.add("a")));
      graph = nodes.build();
      Object relay = ExecutorInternals.stateOf(queue).futures.relay;
      Field field = relay.getClass().getDeclaredField("reservations");
      field.setAccessible(true);
      reservations = (AtomicLong) field.get(relay);
      reservationsBefore = reservations.get();
    }

    @Override
    public void hold(String command) {
      holds.incrementAndGet();
    }

    @Override
    public void drop(String command) {
      holds.decrementAndGet();
    }

    /** Runs what was added, and returns what is left over. A lost device owes nothing. */
    List<String> finish() {
      Event end = queue.record().settled();
      while (rig.executor.isHealthy() && !end.isComplete()) {
        rig.runAll(1);
      }
      List<String> leaks = new ArrayList<>();
      if (rig.executor.isHealthy()) {
        if (holds.get() != rig.device.ran.size()) {
          leaks.add(holds + " holds for " + rig.device.ran);
        }
        if (ExecutorInternals.promisesOf(timeline) > 0) {
          leaks.add("a promise");
        }
        Deadline patience = Deadline.afterNanos(10_000_000_000L); // The relay's thread counts down.
        while (reservations.get() > reservationsBefore && !patience.hasPassed()) {
          Thread.onSpinWait();
        }
        if (reservations.get() > reservationsBefore) {
          leaks.add("a reservation");
        }
      }
      rig.executor.abort();
      return leaks;
    }
  }
}
