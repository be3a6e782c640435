package dev.fenceline.executor;

/**
 * Puts a device into a safe state after a failure, for {@link ExecutorBuilder#rescue}.
 *
 * @param <C> the device's command type
 */
@FunctionalInterface
public interface RescueHook<C> {
  /**
   * One attempt, on a thread of its own, which may block and use the whole API. The attempt has
   * failed if it throws, or if work that it enqueued fails. A queue that it opens works even while
   * the executor is closing.
   *
   * @param executor the one that the hook was given to
   * @param failure what went wrong; the queue's producer is still told as well
   * @throws Exception to fail the attempt
   */
  void attempt(WorkExecutor<C> executor, CommandFailedException failure) throws Exception;
}
