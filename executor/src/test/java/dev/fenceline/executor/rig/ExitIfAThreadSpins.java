package dev.fenceline.executor.rig;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;

/**
 * Only mutation testing switches this on. A mutant that has failed a test may leave a thread in an
 * endless loop. That would slow the tests of later mutants until they timed out, and so count those
 * as caught. PIT starts a new JVM when this one exits.
 */
public final class ExitIfAThreadSpins implements TestWatcher {
  @Override
  public void testFailed(ExtensionContext context, Throwable cause) {
    if (Thread.getAllStackTraces().entrySet().stream().anyMatch(ExitIfAThreadSpins::isBusy)) {
      Runtime.getRuntime().halt(1);
    }
  }

  private static boolean isBusy(Map.Entry<Thread, StackTraceElement[]> thread) {
    return thread.getKey() != Thread.currentThread()
        && thread.getKey().getState() == Thread.State.RUNNABLE
        && Stream.of(thread.getValue())
            .anyMatch(frame -> frame.getClassName().startsWith("dev.fenceline."));
  }
}
