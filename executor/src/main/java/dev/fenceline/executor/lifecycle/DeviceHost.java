package dev.fenceline.executor.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Host;
import dev.fenceline.device.IdlePolicy;
import dev.fenceline.executor.core.Dispatcher;
import dev.fenceline.executor.core.DriverFeeder;
import dev.fenceline.executor.event.BlockingRules;
import dev.fenceline.executor.event.FutureCompleter;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.failure.Log;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The executor's side of the device interface, and the maker of all its threads. */
final class DeviceHost<C> implements Host {
  private static final AtomicLong SERIALS = new AtomicLong();

  private final String name = "fenceline-" + SERIALS.incrementAndGet();
  private final Settings settings;
  private final FutureCompleter futures;
  private final Consumer<Throwable> onLoss;

  /** Written once, after the device has started. Until then there is no work to ask for. */
  private volatile List<Dispatcher<C>> dispatchers = List.of();

  /** Written once, by the thread that builds the executor, when the workers have started. */
  private volatile List<BorrowedThread> borrowed = List.of();

  /**
   * The device's calls that came before {@code borrowed} was set. Any thread adds one, and then
   * loads that field.
   */
  private final Queue<Runnable> earlyCalls = new ConcurrentLinkedQueue<>();

  DeviceHost(Settings settings, FutureCompleter futures, Consumer<Throwable> onLoss) {
    this.futures = futures;
    this.settings = settings;
    this.onLoss = onLoss;
  }

  String name() {
    return name;
  }

  List<Dispatcher<C>> dispatchers() {
    return dispatchers;
  }

  void connect(List<Dispatcher<C>> connected) {
    dispatchers = List.copyOf(connected);
  }

  @Override
  public Thread newThread(String role, Runnable task) {
    return newBlockingThread(
        role,
        () -> {
          try {
            Role.runAsService(task);
          } catch (Throwable death) {
            lost(death);
          }
        });
  }

  /** A thread that no queue depends on, which may therefore block. */
  Thread newBlockingThread(String role, Runnable task) {
    Runnable inside = () -> futures.runInside(task);
    ThreadFactory factory = settings.threadFactory();
    if (factory == null) {
      Thread thread = new Thread(inside, name + "-" + role);
      thread.setDaemon(false); // Accepted work must not vanish because main has returned.
      return thread;
    }
    return requireNonNull(
        factory.newThread(inside), () -> "the thread factory returned null for " + role);
  }

  @Override
  public IdlePolicy idlePolicy() {
    return settings.idlePolicy();
  }

  @Override
  public void wake(int hardwareQueue) {
    if (!dispatchers.isEmpty()) {
      dispatchers.get(hardwareQueue).wake();
    }
  }

  @Override
  public boolean step(int hardwareQueue, BooleanSupplier move) {
    StackSpace.require();
    BlockingRules.requireAllowed(
        "a call that steps the device", "make it from a thread of your own");
    return !dispatchers.isEmpty()
        && dispatchers.get(hardwareQueue) instanceof DriverFeeder<C> feeder
        && feeder.step(() -> true, move, settings.parker());
  }

  @Override
  public boolean runTurn(int hardwareQueue) {
    return !borrowed.isEmpty() && borrowed.get(hardwareQueue).runTurn();
  }

  @Override
  public void bringThread(int hardwareQueue, Thread thread) {
    requireNonNull(thread, "thread is null");
    earlyCalls.add(() -> borrowed.get(hardwareQueue).onBrought(thread));
    passOnEarlyCalls();
  }

  @Override
  public void handBack(int hardwareQueue) {
    earlyCalls.add(() -> borrowed.get(hardwareQueue).handBack());
    passOnEarlyCalls();
  }

  void setBorrowed(List<BorrowedThread> threads) {
    borrowed = threads;
    passOnEarlyCalls();
  }

  /** Whether the device has yet to bring the thread of some hardware queue. */
  boolean hasUnstartedThread() {
    for (BorrowedThread thread : borrowed) {
      if (thread.hasNotStarted()) {
        return true;
      }
    }
    return false;
  }

  /** Gives each such hardware queue a thread of the executor's. */
  void replaceUnstartedThreads() {
    for (int i = 0; i < borrowed.size(); i++) {
      if (borrowed.get(i).hasNotStarted()) {
        borrowed.get(i).handBack();
        Log.warn(
            ("%s has started a thread for hardware queue %d, since a close was waiting and the"
                    + " device's own had never run: start that thread before adding work")
                .formatted(name, i),
            null);
      }
    }
  }

  private void passOnEarlyCalls() {
    if (!borrowed.isEmpty()) {
      for (Runnable call = earlyCalls.poll(); call != null; call = earlyCalls.poll()) {
        call.run();
      }
    }
  }

  @Override
  public void lost(Throwable cause) {
    onLoss.accept(requireNonNull(cause, "cause is null"));
  }
}
