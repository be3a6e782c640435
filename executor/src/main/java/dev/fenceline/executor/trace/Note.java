package dev.fenceline.executor.trace;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A slot that is no command.
 *
 * @param name what it is, in a word
 * @param awaited what it waits for
 * @param given what it signals
 */
public record Note(String name, List<Mark> awaited, @Nullable Mark given) {
  /** Of a wait for many events, only so many are kept. */
  public static final int MOST_AWAITED = 16;
}
