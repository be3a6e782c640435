package dev.fenceline.device.cluster;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.ManagedBlocking;
import dev.fenceline.queues.ServiceThreads;
import dev.fenceline.queues.Uninterruptibly;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a {@link ClusterLaunch}. */
final class LaunchRun {
  // The launching thread fills both before it starts a member.
  private final List<ClusterBarrier> barriers = new ArrayList<>();
  private final List<Thread> members = new ArrayList<>();

  private final @Nullable ThreadFactory threads;
  private final LaunchFailure launchFailure = new LaunchFailure();

  /** Set by the first thread that fails, before it breaks the barriers and interrupts. */
  private volatile boolean ending;

  LaunchRun(List<Partition> partitions, @Nullable ThreadFactory threads) {
    this.threads = threads;
    WaitSettings waitSettings = WaitSettings.forThreads(Partition.sizeOf(partitions));
    partitions.forEach(partition -> prepare(partition, waitSettings));
  }

  void run() {
    try {
      startAll();
      for (Thread member : members) {
        ManagedBlocking.join(member, Deadline.NEVER);
      }
    } catch (InterruptedException e) {
      fail(() -> "was interrupted", e);
      Thread.currentThread().interrupt();
    } catch (RuntimeException | Error e) {
      fail(() -> "could not start its " + members.size() + " threads", e);
    }
    members.forEach(member -> Uninterruptibly.join(member, Deadline.NEVER));
    CompletionException failure = launchFailure.exception();
    if (failure != null) {
      throw failure;
    }
  }

  private void prepare(Partition partition, WaitSettings waitSettings) {
    int number = barriers.size();
    Shape shape = partition.shape();
    ClusterBarrier barrier =
        new ClusterBarrier(
            shape, Step.PROTOCOL, waitSettings, (why, cause) -> onBreak(number, why, cause));
    barriers.add(barrier);
    for (int group = 0; group < shape.groups(); group++) {
      for (int rank = 0; rank < shape.members(); rank++) {
        Member member = barrier.join(group, rank, /* launched= */ true);
        Runnable task = ServiceThreads.inheriting(() -> play(partition.kernel(), number, member));
        Thread thread = newThread(task, "-cluster-" + number + "." + group + "." + rank);
        // A factory's wrapper may throw before it gets to the task.
        thread.setUncaughtExceptionHandler(
            (dead, thrown) -> blame(number, member + " failed", thrown));
        members.add(thread);
      }
    }
  }

  private Thread newThread(Runnable task, String suffix) {
    return threads == null
        ? new Thread(task, Thread.currentThread().getName() + suffix)
        : requireNonNull(threads.newThread(task), "the launch's thread factory returned null");
  }

  private void startAll() throws InterruptedException {
    for (Thread member : members) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      member.start();
    }
  }

  private void play(Kernel kernel, int partition, Member member) {
    try {
      if (!ending) { // A thread that had not yet started may have missed the interrupt.
        kernel.run(member);
      }
      member.close();
    } catch (BrokenBarrierException broken) {
      blame(partition, "its barrier broke", broken);
    } catch (Throwable thrown) {
      blame(partition, member + " failed", thrown);
    }
  }

  /** The launch's own breaks come back here too. */
  private void onBreak(int partition, String why, Throwable cause) {
    if (!why.equals(ClusterBarrier.FROM_OUTSIDE)) {
      blame(partition, why, cause);
    }
  }

  private void blame(int partition, String why, Throwable thrown) {
    fail(
        () ->
            "failed, because %s in partition %s, %s"
                .formatted(why, partition, barriers.get(partition)),
        thrown);
  }

  private void fail(Supplier<String> what, Throwable thrown) {
    CompletionException first = launchFailure.add(what, thrown);
    if (first != null) {
      ending = true;
      barriers.forEach(barrier -> barrier.fail(first));
      members.forEach(Thread::interrupt);
    }
  }
}
