package dev.fenceline.device.cluster;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Bounds;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command that runs a cluster: a thread for each member, all at once. Enqueue it on a {@code
 * HostDevice}, or call {@link #run}. Immutable, and it may run any number of times.
 *
 * <p>Each group has the same partitions. A partition has a kernel and a barrier of its own, which
 * spans all groups.
 *
 * <p>Any thread may call any method, and only {@link #run} blocks.
 */
public final class ClusterLaunch implements Runnable {
  private static final int MAX_THREADS = 4096;

  private final List<Partition> partitions;
  private final @Nullable ThreadFactory threads;

  private ClusterLaunch(List<Partition> partitions, @Nullable ThreadFactory threads) {
    this.partitions = partitions;
    this.threads = threads;
    Bounds.require("the threads of a launch", Partition.sizeOf(partitions), 1, MAX_THREADS);
  }

  /**
   * A launch with one partition, of that many members in each group.
   *
   * @param groups the number of groups
   * @param members the number of members in each group
   * @param kernel what each of those members runs
   * @return the launch
   * @throws IllegalArgumentException unless that makes 1 to 4,096 threads
   */
  public static ClusterLaunch of(int groups, int members, Kernel kernel) {
    return new ClusterLaunch(List.of(new Partition(new Shape(groups, members), kernel)), null);
  }

  /**
   * This launch, with a further partition of that many members in each group.
   *
   * @param members the number of members in each group
   * @param kernel what each of those members runs
   * @return a changed copy
   * @throws IllegalArgumentException if it has none, or the launch has over 4,096 threads
   */
  public ClusterLaunch withPartition(int members, Kernel kernel) {
    Partition added = new Partition(new Shape(partitions.get(0).shape().groups(), members), kernel);
    return new ClusterLaunch(
        Stream.concat(partitions.stream(), Stream.of(added)).toList(), threads);
  }

  /**
   * This launch, with its threads from a factory. By default each run starts platform threads.
   *
   * @param factory makes each thread, unstarted
   * @return a changed copy
   */
  public ClusterLaunch withThreadFactory(ThreadFactory factory) {
    return new ClusterLaunch(partitions, requireNonNull(factory, "factory is null"));
  }

  /**
   * Returns once every member has ended, whatever happens. The first failure, or an interrupt of
   * this thread, breaks all the barriers and interrupts all the members. This thread keeps its
   * interrupt flag.
   *
   * @throws CompletionException if that happened, with the failure as its cause
   */
  @Override
  public void run() {
    new LaunchRun(partitions, threads).run();
  }

  @Override
  public String toString() {
    return "ClusterLaunch" + partitions.stream().map(Partition::shape).toList();
  }
}
