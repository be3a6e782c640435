package dev.fenceline.jmh.peers;

import com.lmax.disruptor.BlockingWaitStrategy;
import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.SleepingWaitStrategy;
import com.lmax.disruptor.YieldingWaitStrategy;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import org.jctools.queues.MpscArrayQueue;
import org.jctools.queues.SpscArrayQueue;

/** Each executor, in each of its tunings. A comparison takes whichever is best at its scenario. */
public enum Peer {
  FENCELINE,
  /** All producers add to one shared queue. */
  FENCELINE_SHARED,
  POLLING,
  THREAD_POOL,
  FUTURES,
  NETTY,
  /** A sequential executor for each port, over a pool of one thread. */
  GUAVA_ON_A_POOL,
  GUAVA_ON_FORK_JOIN,
  DISRUPTOR_SPIN,
  DISRUPTOR_YIELD,
  DISRUPTOR_SLEEP,
  DISRUPTOR_BLOCK,
  JCTOOLS_SPIN,
  JCTOOLS_YIELD,
  JCTOOLS_SPIN_THEN_YIELD,
  JCTOOLS_PARK,
  /** The fastest that a queue can be with one producer. */
  BARE_RING_SPIN,
  BARE_RING_YIELD,
  BARE_RING_PARK,
  /** The fastest that long commands can be: the producer runs them itself. */
  NO_QUEUE;

  /** A peer's one queue holds as many commands as all of Fenceline's together. */
  public Backend start(int producers, int slotsEach) {
    int slots = producers * slotsEach;
    return switch (this) {
      case FENCELINE -> new FencelineBackend(slotsEach);
      case FENCELINE_SHARED -> new SharedQueueBackend(slots);
      case GUAVA_ON_A_POOL -> new GuavaBackend(Executors.newFixedThreadPool(1));
      case GUAVA_ON_FORK_JOIN ->
          new GuavaBackend(
              new ForkJoinPool(
                  1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, /* asyncMode= */ true));
      case POLLING -> new PollingBackend();
      case THREAD_POOL -> new PoolBackend(slots);
      case FUTURES -> new FuturesBackend(slotsEach);
      case NETTY -> new NettyBackend(slotsEach);
      case DISRUPTOR_SPIN ->
          new DisruptorBackend(producers, slots, new BusySpinWaitStrategy(), Backoff.SPIN);
      case DISRUPTOR_YIELD ->
          new DisruptorBackend(producers, slots, new YieldingWaitStrategy(), Backoff.YIELD);
      case DISRUPTOR_SLEEP ->
          new DisruptorBackend(producers, slots, new SleepingWaitStrategy(), Backoff.PARK);
      case DISRUPTOR_BLOCK ->
          new DisruptorBackend(producers, slots, new BlockingWaitStrategy(), Backoff.PARK);
      case JCTOOLS_SPIN -> new DrainingBackend(new MpscArrayQueue<>(slots), Backoff.SPIN);
      case JCTOOLS_YIELD -> new DrainingBackend(new MpscArrayQueue<>(slots), Backoff.YIELD);
      case JCTOOLS_SPIN_THEN_YIELD ->
          new DrainingBackend(new MpscArrayQueue<>(slots), Backoff.SPIN_THEN_YIELD);
      case JCTOOLS_PARK -> new DrainingBackend(new MpscArrayQueue<>(slots), Backoff.PARK);
      case BARE_RING_SPIN -> new DrainingBackend(new SpscArrayQueue<>(slots), Backoff.SPIN);
      case BARE_RING_YIELD -> new DrainingBackend(new SpscArrayQueue<>(slots), Backoff.YIELD);
      case BARE_RING_PARK -> new DrainingBackend(new SpscArrayQueue<>(slots), Backoff.PARK);
      case NO_QUEUE -> new NoQueue();
    };
  }

  private static final class NoQueue implements Backend, Backend.Port {
    @Override
    public Port open() {
      return this;
    }

    @Override
    public void enqueue(Runnable command) {
      command.run();
    }

    @Override
    public void synchronize() {}

    @Override
    public void stop() {}
  }
}
