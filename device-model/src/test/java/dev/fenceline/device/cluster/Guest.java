package dev.fenceline.device.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A call on a thread of its own. */
final class Guest {
  interface Body {
    void run() throws Exception;
  }

  final Thread thread;
  private final FutureTask<Boolean> task;

  Guest(Body body) {
    task =
        new FutureTask<>(
            () -> {
              body.run();
              return true;
            });
    thread = new Thread(task, "guest");
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns once the call has parked at a barrier. */
  static Guest parked(Body body) {
    Guest guest = new Guest(body);
    await()
        .pollInterval(Duration.ofMillis(1))
        .until(() -> LockSupport.getBlocker(guest.thread) instanceof BooleanSupplier);
    return guest;
  }

  /** Runs the kernel for every member of a new barrier, and fails if any of them does. */
  static void runAll(int groups, int members, Kernel kernel) throws InterruptedException {
    runAll(ClusterBarrier.of(groups, members), kernel);
  }

  static void runAll(ClusterBarrier barrier, Kernel kernel) throws InterruptedException {
    int groups = barrier.cluster.shape.groups();
    int members = barrier.cluster.shape.members();
    List<Guest> guests = new ArrayList<>();
    for (int place = 0; place < groups * members; place++) {
      Member member = barrier.join(place / members, place % members);
      guests.add(
          new Guest(
              () -> {
                try (member) {
                  kernel.run(member);
                }
              }));
    }
    for (Guest guest : guests) {
      assertThat(guest.thrown()).isNull();
    }
  }

  /** Waits for the call, and returns what it threw, or null. */
  Throwable thrown() throws InterruptedException {
    try {
      task.get();
      return null;
    } catch (ExecutionException e) {
      return e.getCause();
    }
  }
}
