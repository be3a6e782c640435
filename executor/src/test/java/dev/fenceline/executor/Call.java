package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A call on a thread of its own. */
final class Call {
  interface Body {
    void run() throws Exception;
  }

  final Thread thread;
  private final FutureTask<Boolean> task;

  private Call(String name, Body body) {
    task =
        new FutureTask<>(
            () -> {
              body.run();
              return true;
            });
    thread = new Thread(task, name);
    thread.setDaemon(true);
  }

  static Call start(String name, Body body) {
    Call call = new Call(name, body);
    call.thread.start();
    return call;
  }

  /** Returns once the call has parked with no timeout, inside the library. */
  static Call blocked(Body body) {
    Call call = start("blocked", body);
    Rig.until(() -> call.isDone() || isParkedInLibrary(call.thread));
    assertThat(call.isDone()).as("the call returned instead of blocking").isFalse();
    return call;
  }

  /**
   * Returns once the call has parked and looked again several times, and has still not returned.
   */
  static Call looking(Body body) {
    Call call = start("looking", body);

    call.awaitMoreLooks();
    return call;
  }

  static boolean isParkedInLibrary(Thread thread) {
    Object blocker = LockSupport.getBlocker(thread);
    return blocker instanceof BooleanSupplier && thread.getState() == Thread.State.WAITING;
  }

  /** Returns once the call has parked several times more, and has still not returned. */
  void awaitMoreLooks() {
    long before = timesParked();
    Rig.until(() -> isDone() || timesParked() > before + 3);
    assertThat(isDone()).as("the call returned instead of waiting").isFalse();
  }

  private long timesParked() {
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
    return info == null ? 0 : info.getWaitedCount();
  }

  /** Whether its thread is inside a method of this name. */
  boolean isIn(String method) {
    return Stream.of(thread.getStackTrace())
        .anyMatch(frame -> frame.getMethodName().equals(method));
  }

  boolean isDone() {
    return task.isDone();
  }

  void join() throws Exception {
    task.get();
  }

  /** Waits for the call, and returns what it threw, or null. */
  Throwable thrown() throws InterruptedException {
    try {
      task.get();
      return null;
    } catch (ExecutionException e) {
      return e.getCause();
    }
  }
}
