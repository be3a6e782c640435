package dev.fenceline.proofs.soak;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.QueueSubscriber;
import dev.fenceline.executor.WorkExecutor;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Fails each allocation of a subscriber's {@code onError}, or all from that one on. The stream's
 * future must still fail, and the publisher's error must be in it or in the log.
 */
public final class StarvedStream implements Callable<List<String>> {
  private final Exception error = new Exception("on purpose");

  @Override
  public List<String> call() {
    int checked = 0;
    for (int failing : List.of(0, 1, Integer.MAX_VALUE)) { // The first round loads the classes.
      boolean hasFailed = true;
      for (int succeeding = 0; hasFailed; succeeding++, checked++) {
        LoggedFailures log = new LoggedFailures();
        WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(1));
        QueueSubscriber<Runnable> subscriber = executor.newQueue("q").asSubscriber();
        CompletableFuture<Throwable> outcome =
            subscriber.completion().handle((value, thrown) -> thrown);
        hasFailed =
            FailingAllocations.failDuring(() -> subscriber.onError(error), succeeding, failing);
        Throwable given = outcome.completeOnTimeout(null, 10, TimeUnit.SECONDS).join();
        boolean isTold =
            given != null
                && StarvedScope.await(
                    () -> LoggedFailures.tellsOf(given, error) || log.include(error));
        executor.abort();
        if (!isTold) {
          return List.of(
              "the future has " + given + ", at " + FailingAllocations.firstFailureSite());
        }
      }
    }
    return checked < 20 ? List.of("only " + checked + " calls were checked") : List.of();
  }
}
