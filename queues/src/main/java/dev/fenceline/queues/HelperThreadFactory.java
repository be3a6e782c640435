package dev.fenceline.queues;

import java.lang.ref.WeakReference;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes daemon threads that inherit nothing from the thread that happens to need them first. They
 * belong to the root thread group, so that no application's group keeps or interrupts them.
 */
public final class HelperThreadFactory implements ThreadFactory {
  /** Until this JDK, a new thread keeps the class loaders of the code on its maker's stack. */
  private static final int FIRST_JDK_WITHOUT_ACCESS_CONTROL = 24;

  /** Weak, since an event of a closed executor still leads here. */
  private final WeakReference<@Nullable ClassLoader> loader;

  /** With no loader, the threads get the library's own as their context class loader. */
  public HelperThreadFactory(@Nullable ClassLoader loader) {
    this.loader = new WeakReference<>(loader);
  }

  @Override
  @SuppressWarnings("removal")
  public Thread newThread(Runnable task) {
    return Runtime.version().feature() >= FIRST_JDK_WITHOUT_ACCESS_CONTROL
        ? make(task)
        : AccessController.doPrivileged((PrivilegedAction<Thread>) () -> make(task));
  }

  @SuppressWarnings("ThreadPriorityCheck") // It only undoes an inherited priority.
  private Thread make(Runnable task) {
    ThreadGroup root = Thread.currentThread().getThreadGroup();
    while (root.getParent() != null) {
      root = root.getParent();
    }
    Thread thread = new Thread(root, task, "fenceline-helper", 0, /* inheritThreadLocals= */ false);
    ClassLoader chosen = loader.get();
    thread.setContextClassLoader(chosen != null ? chosen : getClass().getClassLoader());
    thread.setPriority(Thread.NORM_PRIORITY);
    thread.setDaemon(true);
    return thread;
  }
}
