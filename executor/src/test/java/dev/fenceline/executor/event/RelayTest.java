package dev.fenceline.executor.event;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fenceline.queues.Deadline;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RelayTest {
  private final AtomicInteger startsToFail = new AtomicInteger();
  private final AtomicInteger timerRunsToFail = new AtomicInteger();
  private final Relay relay = new Relay(this::newThread, this::timer);
  private final CompletableFuture<String> ranOn = new CompletableFuture<>();

  @AfterEach
  void endThreads() {
    relay.shutDown();
    relay.join(Deadline.NEVER);
  }

  @Test
  void aTaskWaitsUntilAHelperCanBeStarted() {
    Relay.Reservation reservation = relay.reserve();
    startsToFail.set(3);

    reservation.send(this::noteThread);

    assertThat(ranOn.join()).isEqualTo("helper");
    assertThat(startsToFail.get()).isNotPositive();
  }

  @Test
  void aDelayIsLoggedThoughTheFirstRecordFindsTheHeapFull() {
    Logger logger = Logger.getLogger("dev.fenceline.executor");
    AtomicInteger records = new AtomicInteger();
    logger.setFilter(
        record -> {
          if (record.getMessage().contains("were delayed") && records.incrementAndGet() == 1) {
            throw new OutOfMemoryError("Java heap space");
          }
          return false;
        });
    try {
      Relay.Reservation reservation = relay.reserve();
      startsToFail.set(1);

      reservation.send(this::noteThread);

      await().until(() -> records.get() == 2);
    } finally {
      logger.setFilter(null);
    }
  }

  @Test
  void aRelayThatCannotStartRefusesThatReservationAlone() {
    startsToFail.set(1);
    assertThatThrownBy(relay::reserve).isInstanceOf(OutOfMemoryError.class);

    relay.execute(this::noteThread);

    assertThat(ranOn.join()).isEqualTo("helper");
  }

  @Test
  void anErrorOnItsThreadDoesNotEndIt() {
    timerRunsToFail.set(3);
    Relay.Reservation reservation = relay.reserve();
    await().until(() -> timerRunsToFail.get() < 0);

    reservation.send(this::noteThread);

    assertThat(ranOn.join()).isEqualTo("helper");
  }

  @Test
  void itStartsAgainForATaskThatComesAfterItsEnd() {
    relay.execute(() -> {});
    endThreads();

    relay.execute(this::noteThread);

    assertThat(ranOn.join()).isEqualTo("helper");
  }

  private void noteThread() {
    ranOn.complete(Thread.currentThread().getName());
  }

  private long timer() {
    if (timerRunsToFail.getAndDecrement() > 0) {
      throw new OutOfMemoryError("Java heap space");
    }
    return Deadline.FOREVER;
  }

  /** Since JDK 21 a pool does not call a thread's own start method, so the failure is made here. */
  private Thread newThread(Runnable body) {
    if (startsToFail.getAndDecrement() > 0) {
      throw new OutOfMemoryError("unable to create native thread");
    }
    return new Thread(body, "helper");
  }
}
