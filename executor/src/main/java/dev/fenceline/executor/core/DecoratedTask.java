package dev.fenceline.executor.core;

import dev.fenceline.executor.event.DecoratedCall;
import dev.fenceline.executor.trace.Wrapper;
import java.util.function.UnaryOperator;

/**
 * A command or callback inside a decorator's wrapper. Messages and an abort still give the task.
 */
public final class DecoratedTask implements Runnable, Wrapper {
  private final Runnable task;
  private final Runnable wrapper;

  public DecoratedTask(Runnable task, UnaryOperator<Runnable> decorator) {
    this.task = task;
    this.wrapper = new DecoratedCall(decorator).runnable(task);
  }

  @SuppressWarnings("unchecked") // Only a queue of Runnables has such commands.
  public static <C> C unwrap(C command) {
    return command instanceof DecoratedTask decorated ? (C) decorated.task : command;
  }

  @Override
  public void run() {
    wrapper.run();
  }

  @Override
  public Object wrapped() {
    return task;
  }

  @Override
  public String toString() {
    return task.toString();
  }
}
