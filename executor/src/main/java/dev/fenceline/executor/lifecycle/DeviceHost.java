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
   * The hardware queues that the device has handed back, perhaps before {@code borrowed} was set.
   * Any thread adds one, and then loads that field.
   */
  private final Queue<Integer> handedBack = new ConcurrentLinkedQueue<>();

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
  public void handBack(int hardwareQueue) {
    handedBack.add(hardwareQueue);
    passOnHandedBack();
  }

  void setBorrowed(List<BorrowedThread> threads) {
    borrowed = threads;
    passOnHandedBack();
  }

  private void passOnHandedBack() {
    if (!borrowed.isEmpty()) {
      for (Integer index = handedBack.poll(); index != null; index = handedBack.poll()) {
        borrowed.get(index).handBack();
      }
    }
  }

  @Override
  public void lost(Throwable cause) {
    onLoss.accept(requireNonNull(cause, "cause is null"));
  }
}
