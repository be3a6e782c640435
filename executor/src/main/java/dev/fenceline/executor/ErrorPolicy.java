package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.failure.Policy;
import java.util.function.Consumer;

/**
 * What a queue does when one of its own commands, callbacks or signals fails. Whatever the policy,
 * a wait whose source has failed stops the queue, and so do a cancel and the watchdog.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class ErrorPolicy {
  final Policy policy;

  private ErrorPolicy(Policy policy) {
    this.policy = policy;
  }

  /**
   * The default. Later work is skipped, and adding more throws, until {@link SoftwareQueue#reset}.
   *
   * @return the policy
   */
  public static ErrorPolicy failFast() {
    return new ErrorPolicy(Policy.FAIL_FAST);
  }

  /**
   * Work goes on. The next synchronize or close that covers a failure throws the first, with a
   * count of the rest, and the queue starts clean with no reset. Until then, an event that covers
   * the failure fails too, and so does a queue that waits for one. Signals are still given.
   *
   * @return the policy
   */
  public static ErrorPolicy failAtBarrier() {
    return new ErrorPolicy(new Policy(true, null));
  }

  /**
   * Work goes on and events succeed. The handler is told of each failure before any event that
   * covers it completes. It runs on the thread that found the failure, as a rule the device's, so
   * it must be brief, and blocking calls are refused in it. If it throws, the queue fails fast
   * after all.
   *
   * @param handler takes each failure
   * @return the policy
   */
  public static ErrorPolicy reportTo(Consumer<? super CommandFailedException> handler) {
    requireNonNull(handler, "handler is null");
    return new ErrorPolicy(
        new Policy(
            false,
            (failure, queue) ->
                handler.accept(failure.toException(queue, CommandFailedException.FACTORY))));
  }

  @Override
  public String toString() {
    if (policy.handler() != null) {
      return "ErrorPolicy[report to a handler]";
    }
    return policy.countsFailures() ? "ErrorPolicy[fail at the barrier]" : "ErrorPolicy[fail fast]";
  }
}
