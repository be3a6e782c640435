package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.queues.SlotRing;
import dev.fenceline.queues.SystemParker;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What tests in other packages need of the core. */
public final class CoreInternals {
  private CoreInternals() {}

  public static <C> FastForward<C> timeOf(QueueControl<C> queue) {
    return new FastForward<>(() -> List.of(queue.dispatcher), SystemParker.INSTANCE);
  }

  /** Call this while no thread holds the token. */
  public static int batchesInFlight(QueueControl<?> queue) {
    return ((DriverQueue<?>) queue.scheduled).inFlight().size();
  }

  public static boolean hasPostedClaims(Dispatcher<?> dispatcher) {
    return !dispatcher.scheduler.claims.posted.isEmpty();
  }

  /** Call this while no thread holds the token. */
  public static boolean hasArrivals(Dispatcher<?> dispatcher) {
    return !dispatcher.arrivals.isEmpty();
  }

  public static void announce(QueueControl<?> queue) {
    queue.state.ring.announce();
  }

  /** Stands in for a producer that is preempted after its claim. Returns the rest of its call. */
  public static <C> Runnable claimWithoutFilling(QueueControl<C> shared, C command) {
    Runnable fill = claimAndTellNobody(shared, command);
    return () -> {
      fill.run();
      announce(shared);
      shared.alert();
    };
  }

  /** The same, but the action only fills the slot. */
  public static <C> Runnable claimAndTellNobody(QueueControl<C> shared, C command) {
    QueueState<C> state = shared.state;
    long position = state.acceptedTail();
    assertThat(state.sharedRing.tryReserve(position + 1)).isTrue();
    assertThat(state.sharedRing.tryAddAt(position, Entry.ofCommand(command), state.epochs.latest()))
        .isTrue();
    @SuppressWarnings("unchecked") // The slot holds a packed entry.
    SlotRing<Object> slots = (SlotRing<Object>) state.slots;
    Object entry = slots.take(position);
    return () -> slots.put(position, entry);
  }

  public static void lose(QueueControl<?> queue, Throwable cause) {
    queue.dispatcher.context.host().lost(cause);
  }

  /** Submits a command whose future no helper will complete. The action withdraws it. */
  public static Runnable submitWithNoThread(QueueState<Runnable> queue, Runnable command) {
    queue.commandFutures();
    Submission<Void> submission = new Submission<>(queue, () -> null);
    Producer.of(queue.control()).add(Entry.ofSubmission(command, submission));
    return submission::withdraw;
  }

  /** The future of a command that lost the race for its slot, and was then refused. */
  public static CompletableFuture<?> refuseAfterPlacing(QueueState<?> queue, Object command) {
    Submission<Void> submission = new Submission<>(queue, () -> null);
    submission.placeAt(0, queue.epochs.current(), command);
    submission.onRefused(new IllegalStateException("refused"), null);
    return submission.future;
  }
}
