package dev.fenceline.executor.monitor;

import dev.fenceline.executor.failure.Log;
import dev.fenceline.queues.Deadline;
import dev.fenceline.queues.Parker;
import dev.fenceline.queues.ServiceLoop;
import dev.fenceline.queues.Spin;
import dev.fenceline.queues.Text;
import dev.fenceline.queues.Uninterruptibly;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** A thread for one duty that may run users' code: when it is woken, and when its time has come. */
public final class MonitorThread {
  /** How long it stays away from a duty that has thrown. */
  private static final long RETRY_NANOS = 1_000_000_000;

  private final Duty duty;
  private final ServiceLoop loop;

  /** Written once, before the thread starts. */
  private volatile @Nullable Thread thread;

  /** The thread's own. */
  private boolean stoppedItself;

  /** What the thread does. */
  public interface Duty {
    /** Returns nanoseconds until it is next due. It is served once more after a stop. */
    long serve(boolean isLast);
  }

  public MonitorThread(Duty duty, Parker parker) {
    this.duty = duty;
    this.loop = new ServiceLoop(parker);
  }

  public void start(ThreadFactory factory) {
    Thread made = factory.newThread(this::run);
    thread = made;
    made.start();
  }

  public boolean isCurrentThread() {
    return thread == Thread.currentThread();
  }

  /** For its own thread: whether the duty itself has stopped it. */
  public boolean hasStoppedItself() {
    return stoppedItself;
  }

  /** Any thread. Wait-free. */
  public void wake() {
    loop.wake();
  }

  public void stop() {
    if (isCurrentThread()) {
      stoppedItself = true;
    }
    loop.stop();
  }

  /** Call this after a stop. Does nothing on the thread itself. */
  public void join(Deadline deadline) {
    Thread started = thread;
    if (started != null && !isCurrentThread()) {
      Uninterruptibly.join(started, deadline);
    }
  }

  private void run() {
    loop.run(() -> serve(/* isLast= */ false), Spin.NONE);
    serve(/* isLast= */ true);
  }

  private long serve(boolean isLast) {
    try {
      return duty.serve(isLast);
    } catch (RuntimeException | Error e) {
      Log.error(Text.of(Thread.currentThread()) + " failed at its duty, and will try again", e);
      return RETRY_NANOS;
    }
  }
}
