package dev.fenceline.executor.failure;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a queue does when one of its own commands, signals or callbacks fails. With neither option
 * it stops.
 *
 * @param countsFailures whether it goes on, and keeps the failure for the next barrier
 * @param handler if not null, it goes on, and this is given the failure and the queue's name
 */
public record Policy(boolean countsFailures, @Nullable BiConsumer<Failure, String> handler) {
  public static final Policy FAIL_FAST = new Policy(false, null);
}
