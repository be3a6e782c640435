package dev.fenceline.executor.event;

import dev.fenceline.queues.DeferrableAction;

/**
 * A step of the library's that nobody would come back to. If it runs out of heap, a helper repeats
 * it until it has run through, so it must be safe to repeat. Any thread may run it.
 */
public final class RepeatableTask extends DeferrableAction implements Runnable {
  private final FutureCompleter completer;
  private final Runnable step;

  public RepeatableTask(FutureCompleter completer, Runnable step) {
    this.completer = completer;
    this.step = step;
  }

  /** Throws no {@link OutOfMemoryError}. */
  @Override
  public void run() {
    try {
      step.run();
    } catch (OutOfMemoryError full) {
      defer(full);
    }
  }

  /** The step may run a user's code, which must not block the recovery thread. */
  @Override
  protected void finish() {
    completer.relay.execute(this::repeat);
  }

  private void repeat() {
    try {
      Completion.runAsContinuation(completer, Completion.Kind.AFTER_WORK, step);
    } catch (OutOfMemoryError stillFull) {
      defer(stillFull);
    }
  }
}
