package dev.fenceline.jmh.peers;

import com.google.common.collect.MapMaker;
import com.google.common.util.concurrent.MoreExecutors;
import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.keyed.KeyedExecutor;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Function;
import java.util.stream.Stream;
import org.threadly.concurrent.PriorityScheduler;
import org.threadly.concurrent.wrapper.KeyDistributedExecutor;

/** Each way to order tasks by key that is measured. All get the same number of threads. */
public enum KeyedPeer {
  FENCELINE,
  GUAVA_ON_A_POOL,
  GUAVA_ON_FORK_JOIN,
  /** Its map has weak values, so that an idle key's executor can be collected. */
  GUAVA_WEAK,
  THREADLY_ON_ITS_POOL,
  THREADLY_ON_FORK_JOIN,
  /** A key gives its thread up after each few tasks. */
  THREADLY_SMALL_CYCLE,
  STRIPES;

  private static final int SMALL_CYCLE = 4;

  public KeyedBackend start(int threads) {
    return switch (this) {
      case FENCELINE -> fenceline(threads);
      case GUAVA_ON_A_POOL ->
          guava(Executors.newFixedThreadPool(threads), new ConcurrentHashMap<>());
      case GUAVA_ON_FORK_JOIN -> guava(forkJoin(threads), new ConcurrentHashMap<>());
      case GUAVA_WEAK ->
          guava(forkJoin(threads), new MapMaker().weakValues().concurrencyLevel(16).makeMap());
      case THREADLY_ON_ITS_POOL -> threadly(threads, Integer.MAX_VALUE);
      case THREADLY_SMALL_CYCLE -> threadly(threads, SMALL_CYCLE);
      case THREADLY_ON_FORK_JOIN -> threadly(forkJoin(threads));
      case STRIPES -> stripes(threads);
    };
  }

  private static KeyedBackend fenceline(int threads) {
    WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(threads));
    KeyedExecutor<Object> keyed = KeyedExecutor.create(executor);
    return new KeyedBackend(keyed::execute, true, executor::close);
  }

  private static KeyedBackend guava(ExecutorService pool, ConcurrentMap<Object, Executor> byKey) {
    Function<Object, Executor> make = key -> MoreExecutors.newSequentialExecutor(pool);
    return new KeyedBackend(
        (key, task) -> {
          Executor known = byKey.get(key);
          (known != null ? known : byKey.computeIfAbsent(key, make)).execute(task);
        },
        false,
        pool::shutdown);
  }

  private static KeyedBackend threadly(int threads, int tasksACycle) {
    PriorityScheduler pool = new PriorityScheduler(threads);
    return new KeyedBackend(
        new KeyDistributedExecutor(pool, tasksACycle)::execute, false, pool::shutdown);
  }

  private static KeyedBackend threadly(ExecutorService pool) {
    return new KeyedBackend(new KeyDistributedExecutor(pool)::execute, false, pool::shutdown);
  }

  private static KeyedBackend stripes(int threads) {
    List<ExecutorService> stripes =
        Stream.generate(Executors::newSingleThreadExecutor).limit(threads).toList();
    return new KeyedBackend(
        (key, task) -> stripes.get(Math.floorMod(key.hashCode(), threads)).execute(task),
        false,
        () -> stripes.forEach(ExecutorService::shutdown));
  }

  private static ExecutorService forkJoin(int threads) {
    return new ForkJoinPool(
        threads, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, /* asyncMode= */ true);
  }
}
