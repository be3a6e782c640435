package dev.fenceline.device.cluster;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.ServiceThreads;
import dev.fenceline.queues.Uninterruptibly;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One run of a {@link ClusterLaunch}. */
final class Flight {
  private static final int MOST_SUPPRESSED = 8;

  // The launching thread fills both before it starts a member.
  private final List<ClusterBarrier> barriers = new ArrayList<>();
  private final List<Thread> members = new ArrayList<>();

  private final @Nullable ThreadFactory threads;

  /** Set by the first thread that fails, before it breaks the barriers and interrupts. */
  private final AtomicReference<@Nullable CompletionException> failure = new AtomicReference<>();

  Flight(List<Partition> partitions, @Nullable ThreadFactory threads) {
    this.threads = threads;
    Pace pace = Pace.forThreads(Partition.sizeOf(partitions));
    partitions.forEach(partition -> prepare(partition, pace));
  }

  void run() {
    try {
      startAll();
      for (Thread member : members) {
        member.join();
      }
    } catch (InterruptedException e) {
      fail("was interrupted", e);
      Thread.currentThread().interrupt();
    } catch (RuntimeException | Error e) {
      fail("could not start its " + members.size() + " threads", e);
    }
    members.forEach(member -> Uninterruptibly.join(member, Deadline.NEVER));
    CompletionException first = failure.get();
    if (first != null) {
      throw first;
    }
  }

  private void prepare(Partition partition, Pace pace) {
    int number = barriers.size();
    Shape shape = partition.shape();
    ClusterBarrier barrier = new ClusterBarrier(shape, Step.PROTOCOL, pace);
    barriers.add(barrier);
    for (int group = 0; group < shape.groups(); group++) {
      for (int rank = 0; rank < shape.members(); rank++) {
        Member member = barrier.join(group, rank);
        Runnable task = ServiceThreads.inheriting(() -> play(partition.kernel(), number, member));
        members.add(newThread(task, "-cluster-" + number + "." + group + "." + rank));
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
      // A thread that had not yet started may have missed the failure's interrupt.
      if (failure.get() == null) {
        kernel.run(member);
      }
      member.close();
    } catch (Throwable thrown) {
      fail("failed in " + member + ", partition " + partition + whereabouts(partition), thrown);
    }
  }

  private String whereabouts(int partition) {
    return failure.get() == null ? ", of " + barriers.get(partition) : "";
  }

  private void fail(String what, Throwable thrown) {
    CompletionException fresh = new CompletionException("a cluster launch " + what, rootOf(thrown));
    CompletionException first = failure.compareAndExchange(null, fresh);
    if (first == null) {
      barriers.forEach(barrier -> barrier.fail(fresh));
      members.forEach(Thread::interrupt);
    } else if (isNews(rootOf(thrown), first)) {
      first.addSuppressed(thrown);
    }
  }

  /** The member that broke a barrier is not always the first to get here. */
  private static Throwable rootOf(Throwable thrown) {
    Throwable cause = thrown.getCause();
    return thrown instanceof BrokenBarrierException && cause != null ? cause : thrown;
  }

  private static boolean isNews(Throwable root, CompletionException first) {
    return root != first
        && root != first.getCause()
        && !(root instanceof InterruptedException || root instanceof BrokenBarrierException)
        && first.getSuppressed().length < MOST_SUPPRESSED;
  }
}
