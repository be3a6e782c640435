package dev.fenceline.executor.failure;

import java.util.concurrent.CompletionException;

/** Describes an exception on a thread that others depend on, so with none of the user's code. */
public final class Causes {
  private static final int LONGEST = 300;

  private static final ClassValue<Boolean> HAS_PLAIN_MESSAGE =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          try {
            return type.getMethod("getMessage").getDeclaringClass() == Throwable.class
                || type.getName().startsWith("dev.fenceline.device.");
          } catch (NoSuchMethodException | LinkageError unknown) {
            return false;
          }
        }
      };

  private Causes() {}

  /** As {@code supplyAsync} has it, except that no {@code toString} can throw. */
  public static CompletionException wrap(Throwable cause) {
    return cause instanceof CompletionException wrapped
        ? wrapped
        : new CompletionException(describe(cause), cause);
  }

  public static String describe(Throwable cause) {
    String message = HAS_PLAIN_MESSAGE.get(cause.getClass()) ? cause.getMessage() : null;
    String text = cause.getClass().getName() + (message == null ? "" : ": " + message);
    return text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
  }
}
