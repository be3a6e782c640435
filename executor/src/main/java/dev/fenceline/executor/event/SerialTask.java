package dev.fenceline.executor.event;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * A step that any thread may ask for, and that one thread at a time runs. A caller who finds it
 * running returns at once, and the running thread then repeats it. A full heap is handled as in a
 * {@link RepeatableTask}.
 */
public final class SerialTask implements Runnable {
  private final Runnable step;
  private final Runnable afterwards;
  private final Runnable loop;

  /**
   * Any thread raises it, and the one that finds zero steps until it has brought it back. These
   * updates also order each step after the calls that asked for it, and after the step before.
   */
  private final AtomicInteger stepsWanted = new AtomicInteger();

  /**
   * Makes a task that is not running.
   *
   * @param afterwards follows the last of a thread's steps, when another may step already; it must
   *     not throw
   */
  public SerialTask(FutureCompleter completer, Runnable step, Runnable afterwards) {
    this.step = step;
    this.afterwards = afterwards;
    this.loop = new RepeatableTask(completer, this::stepWhileWanted);
  }

  @Override
  public void run() {
    if (stepsWanted.getAndIncrement() == 0) {
      loop.run();
    }
  }

  /** Whether every step that has been asked for has been run. */
  public boolean isIdle() {
    return stepsWanted.get() == 0;
  }

  /** If the heap is full, the count stays raised until a helper has repeated this. */
  private void stepWhileWanted() {
    for (int wanted = 1; wanted != 0; wanted = stepsWanted.addAndGet(-wanted)) {
      step.run();
    }
    afterwards.run();
  }
}
