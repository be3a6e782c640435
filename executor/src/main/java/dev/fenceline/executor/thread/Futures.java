package dev.fenceline.executor.thread;

import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.failure.Fault;
import dev.fenceline.executor.point.Leaf;
import dev.fenceline.executor.point.Point;
import dev.fenceline.queues.Waiter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Turns points into futures, whose continuations never run on a worker or device thread. */
public final class Futures {
  private Futures() {}

  public static CompletableFuture<@Nullable Void> of(Point point) {
    CompletableFuture<@Nullable Void> future = new CompletableFuture<>();
    if (point.isComplete()) {
      complete(future, point);
      return future;
    }
    Relay relay = Relay.reserve();
    AtomicInteger incomplete = new AtomicInteger(point.leaves().size());
    Runnable countDown =
        () -> {
          if (incomplete.decrementAndGet() == 0) {
            collect(point); // Now, or the executor's close could overtake the relay.
            relay.send(() -> complete(future, point));
          }
        };
    List<Waiter> waiters =
        point.leaves().stream().map(leaf -> leaf.whenComplete(countDown)).toList();
    Future<?> unused =
        future.whenComplete(
            (result, failure) -> {
              waiters.forEach(Waiter::cancel);
              relay.giveUp();
            });
    return future;
  }

  private static void collect(Point point) {
    for (Leaf leaf : point.leaves()) {
      Optional.ofNullable(leaf.failure())
          .map(failure -> failure.forDependant().fault())
          .ifPresent(Fault::collect);
    }
  }

  private static void complete(CompletableFuture<@Nullable Void> future, Point point) {
    try {
      point.throwIfFailed(Failure::forDependant);
      future.complete(null);
    } catch (CommandFailedException e) {
      future.completeExceptionally(e);
    }
  }
}
