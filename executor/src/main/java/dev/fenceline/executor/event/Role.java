package dev.fenceline.executor.event;

import dev.fenceline.queues.ServiceThreads;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the current thread is doing for an executor, if anything. That limits how it may block. */
public final class Role {
  private static final ThreadLocal<@Nullable Role> CURRENT = new ThreadLocal<>();

  /** Stands in for the role of a service thread, so that no other's waits are put down to it. */
  private static final Role SERVICE = new Role(leaf -> false);

  /** Whether a leaf cannot complete until this role has ended. */
  private final Predicate<Leaf> holdsUp;

  /** What the thread is waiting for with no timeout. It writes this, and the watchdog reads it. */
  private volatile @Nullable Leaf blockedOn;

  /**
   * What the thread is parked for in a call of ours. It writes this, and a closing thread reads.
   */
  private volatile @Nullable BooleanSupplier parkedFor;

  /** The thread that has this role. It writes this after {@code begunAt}, for any that looks. */
  private volatile @Nullable Thread runner;

  private volatile long begunAt;

  private Role(Predicate<Leaf> holdsUp) {
    this.holdsUp = holdsUp;
  }

  public static Role ofCallback(Predicate<Leaf> holdsUp) {
    return new Role(holdsUp);
  }

  public static Role ofRescue() {
    return new Role(leaf -> false);
  }

  /** For a worker or device thread, or one that calls an error handler. It may not block. */
  public static void runAsService(Runnable task) {
    ServiceThreads.run(() -> SERVICE.run(task));
  }

  public static boolean isService() {
    return ServiceThreads.isCurrent();
  }

  /** Whether the current thread is in a callback that the point covers. */
  public static boolean holdsUp(Point point) {
    Role role = CURRENT.get();
    return role != null && point.leaves().stream().map(Role::neededBy).anyMatch(role.holdsUp);
  }

  static Leaf neededBy(Leaf leaf) {
    return leaf instanceof LinePoint point && point.line().needsOrigin ? leaf.origin() : leaf;
  }

  /** A service thread stays one, even if it is the executor that a callback was given. */
  public void run(Runnable task) {
    Role outer = CURRENT.get();
    CURRENT.set(outer == SERVICE ? SERVICE : this);
    try {
      if (this == SERVICE) {
        task.run();
      } else {
        begunAt = System.nanoTime();
        runner = Thread.currentThread();
        ServiceThreads.runWithRole(task, member -> new Role(holdsUp).run(member));
      }
    } finally {
      runner = null;
      CURRENT.set(outer);
    }
  }

  public @Nullable Leaf blockedOn() {
    return blockedOn;
  }

  public @Nullable Thread runner() {
    return runner;
  }

  /**
   * Whether the thread cannot go on until the executor does. A wait in a call of ours shows that. A
   * thread that is blocked in any other way counts once it has had this role for the grace period.
   */
  public boolean isWaiting(long graceNanos) {
    BooleanSupplier condition = parkedFor;
    if (condition != null) {
      return !condition.getAsBoolean();
    }
    Thread thread = runner;
    return thread != null
        && System.nanoTime() - begunAt >= graceNanos
        && thread.getState() != Thread.State.RUNNABLE;
  }

  static void noteWaitEnded() {
    noteParkedFor(null);
    noteBlockedOn(null);
  }

  public static void noteParkedFor(@Nullable BooleanSupplier condition) {
    Role role = CURRENT.get();
    if (role != null) {
      role.parkedFor = condition;
    }
  }

  public static void noteBlockedOn(@Nullable Leaf leaf) {
    Role role = CURRENT.get();
    if (role != null) {
      role.blockedOn = leaf;
    }
  }
}
