package dev.fenceline.executor.event;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.failure.Log;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.DeferrableAction;
import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.Link;
import dev.fenceline.queues.MpscStack;
import dev.fenceline.queues.ServiceLoop;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.SystemParker;
import dev.fenceline.queues.Uninterruptibly;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Gets users' code off a worker or device thread, which may neither run it nor start a thread for
 * it. That thread only passes a task to the relay, with no lock and no allocation. The relay's
 * thread finds each task a helper thread of its own, so that one which blocks delays no other.
 *
 * <p>The relay's thread runs only while it is needed. Whoever will have a task for it first makes a
 * {@link Reservation}, which starts the thread and keeps it alive. A reserver raises the count and
 * then loads {@code running}, while an idle relay clears that and then loads the count, so one of
 * them sees the other.
 *
 * <p>The relay's thread runs no user's code, and nothing ends it but idleness. A task stays listed
 * until a helper has it. If the heap is full or no thread can be started, the relay pauses and
 * tries again.
 */
public final class Relay implements Executor {
  private static final long KEEP_ALIVE_NANOS = 1_000_000_000;
  private static final long RETRY_NANOS = 10_000_000;

  private final ThreadFactory factory;
  private final LongSupplier timer;
  private final ServiceLoop loop = new ServiceLoop(SystemParker.INSTANCE);

  /** Pushed to by any thread, which then wakes the loop. */
  private final MpscStack<Reservation> sent = new MpscStack<>();

  /** Raised by reservers. Lowered by the relay's thread, or by whoever gives one up. */
  private final AtomicLong reservations = new AtomicLong();

  /** Added to by whichever thread makes one, which also removes those that have ended. */
  private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();

  /**
   * How many threads to make before the next search for ended ones, so that a thread's share of the
   * searches is constant. Whichever thread makes one writes it, and only speed depends on it.
   */
  private volatile int untilSearch;

  /** Held while the relay's thread is started, and while it decides to end. */
  private final ReentrantLock lifeCycle = new ReentrantLock();

  /** Written under that lock, and true only once the thread has really started. */
  private volatile boolean running;

  /** Set by the thread that ends the executor, which then wakes the loop. */
  private volatile boolean shutDown;

  /**
   * The timer runs on the relay's thread after each {@link #wake}, and returns nanoseconds until it
   * is next due. It must be safe to repeat after it has thrown.
   */
  Relay(ThreadFactory factory, LongSupplier timer) {
    this.factory = factory;
    this.timer = timer;
  }

  /** If the relay's thread is needed and cannot be started, this throws and reserves nothing. */
  public Reservation reserve() {
    Reservation reservation = new Reservation();
    reservations.incrementAndGet();
    if (!running) {
      try {
        start();
      } catch (RuntimeException | Error e) {
        reservations.decrementAndGet();
        throw e;
      }
    }
    return reservation;
  }

  /** Runs the task on a helper thread. It takes a lock if no other reservation is held. */
  @Override
  public void execute(Runnable task) {
    reserve().send(task);
  }

  /** From now on no thread waits for more work. Tasks that still come are run as before. */
  public void shutDown() {
    shutDown = true;
    loop.wake();
  }

  /** Call this after {@link #shutDown}. Waits for the threads to end, except the current one. */
  public void join(Deadline deadline) {
    for (Thread thread : threads) {
      if (thread != Thread.currentThread()) {
        Uninterruptibly.join(thread, deadline);
      }
    }
    if (!threads.isEmpty()) { // Spares a new JVM the linking of the lambda.
      threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    }
  }

  /** Has the timer run. Any thread that holds a reservation may call this. Wait-free. */
  void wake() {
    loop.wake();
  }

  private void start() {
    lifeCycle.lock();
    try {
      if (!running) {
        DutyCycle duty = new DutyCycle();
        Thread thread = newThread(() -> loop.run(duty, Spin.NONE));
        thread.setName("fenceline-relay");
        thread.start();
        running = true;
      }
    } finally {
      lifeCycle.unlock();
    }
  }

  private boolean tryStop() {
    if (reservations.get() > 0) {
      return false;
    }
    lifeCycle.lock();
    try {
      running = false;
      boolean isNeeded = reservations.get() > 0;
      running = isNeeded;
      return !isNeeded;
    } finally {
      lifeCycle.unlock();
    }
  }

  /** Each is started before the next is made, so one that is not alive here never will be. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // A lost update only delays a search.
  private Thread newThread(Runnable task) {
    if (untilSearch-- <= 0 || !running) {
      threads.removeIf(thread -> !thread.isAlive());
      untilSearch = threads.size();
    }
    Thread thread = factory.newThread(task);
    threads.add(thread);
    return thread;
  }

  /** One life of the relay's thread. All its fields are that thread's own. */
  private final class DutyCycle implements LongSupplier {
    private final IntrusiveList<Reservation> waiting = new IntrusiveList<>();
    private final ThreadPoolExecutor helpers =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            KEEP_ALIVE_NANOS,
            TimeUnit.NANOSECONDS,
            new SynchronousQueue<>(),
            Relay.this::newThread);

    /** What has gone wrong since the last round that succeeded. */
    private @Nullable Throwable lastError;

    private long lastBusyAt = System.nanoTime();
    private boolean stopped;

    @Override
    public long getAsLong() {
      try {
        return serve();
      } catch (Throwable thrown) {
        lastError = thrown; // Nothing here may allocate.
        return stopped ? ServiceLoop.END : RETRY_NANOS;
      }
    }

    private long serve() {
      long delay = timer.getAsLong();
      sent.drainTo(waiting);
      long now = System.nanoTime();
      if (delay != Deadline.FOREVER || !waiting.isEmpty()) {
        lastBusyAt = now;
      }
      for (Reservation next = waiting.first(); next != null; next = waiting.first()) {
        helpers.execute(next::runTask);
        next.unlink();
        reservations.decrementAndGet();
      }
      reportError();
      if (shutDown) {
        helpers.setKeepAliveTime(0, TimeUnit.NANOSECONDS);
      }
      boolean mayEnd = shutDown || now - lastBusyAt >= KEEP_ALIVE_NANOS;
      if (!mayEnd || !tryStop()) {
        return Math.min(delay, KEEP_ALIVE_NANOS);
      }
      stopped = true;
      helpers.shutdown();
      return ServiceLoop.END;
    }

    /** A log handler is a user's code, so it too gets a helper. */
    private void reportError() {
      Throwable cause = lastError;
      lastError = null;
      if (cause != null) {
        execute(new DelayReport(cause));
      }
    }
  }

  /** The heap may have had room for the helper, and still have none for the log. */
  private final class DelayReport extends DeferrableAction implements Runnable {
    private final Throwable cause;

    DelayReport(Throwable cause) {
      this.cause = cause;
    }

    @Override
    public void run() {
      try {
        Log.warn("callbacks and futures were delayed, and now go on", cause);
      } catch (OutOfMemoryError stillFull) {
        defer(stillFull);
      }
    }

    @Override
    protected void finish() {
      execute(this);
    }
  }

  /** The right to send one task, from any thread. */
  public final class Reservation extends Link {
    /** Set by the one thread that sends or gives up. */
    private final AtomicBoolean used = new AtomicBoolean();

    /** Written by the sender before its push, and cleared by the helper that runs it. */
    private @Nullable Runnable task;

    private Reservation() {}

    /** Lock-free. Does nothing if the reservation has been used or given up. */
    public void send(Runnable sentTask) {
      if (!used.getAndSet(true)) {
        task = sentTask;
        sent.push(this);
        loop.wake();
      }
    }

    /** Wait-free. Does nothing if the reservation has been used or given up. */
    public void giveUp() {
      if (!used.getAndSet(true) && reservations.decrementAndGet() == 0 && shutDown) {
        loop.wake();
      }
    }

    /** A task that changes the context class loader must not change it for the next. */
    private void runTask() {
      Runnable own = requireNonNull(task);
      task = null;
      Thread helper = Thread.currentThread();
      ClassLoader loader = helper.getContextClassLoader();
      try {
        own.run();
      } finally {
        helper.setContextClassLoader(loader);
      }
    }
  }
}
