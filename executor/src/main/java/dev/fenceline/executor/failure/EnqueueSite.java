package dev.fenceline.executor.failure;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stack of the call that added a slot. Its frames are worked out only if it is reported. */
public final class EnqueueSite {
  private final Throwable stack = new Throwable();

  /** A phrase to append to a message, which is empty if the site was not recorded. */
  public static String describe(@Nullable EnqueueSite site) {
    // Past the JDK's own frames, as in list.forEach(queue::enqueue).
    return Stream.ofNullable(site)
        .flatMap(known -> Stream.of(known.callersFrames()))
        .filter(frame -> !frame.getClassName().startsWith("java."))
        .findFirst()
        .map(frame -> ", enqueued at " + frame)
        .orElse("");
  }

  Throwable toThrowable() {
    Throwable trace = new Throwable("enqueued here");
    trace.setStackTrace(callersFrames());
    return trace;
  }

  private StackTraceElement[] callersFrames() {
    return Stream.of(stack.getStackTrace())
        .dropWhile(frame -> !isEntryPoint(frame))
        .dropWhile(EnqueueSite::isEntryPoint)
        .toArray(StackTraceElement[]::new);
  }

  private static boolean isEntryPoint(StackTraceElement frame) {
    String type = frame.getClassName();
    return type.equals("dev.fenceline.executor.SoftwareQueue")
        || type.startsWith("dev.fenceline.executor.service.");
  }
}
