package dev.fenceline.executor.rig;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestWatcher;

/**
 * Only mutation testing switches this on. A mutant that has failed a test may leave a thread in an
 * endless loop. That would slow the tests of later mutants until they timed out, and so count those
 * as caught. If the thread cannot be stopped, this ends the JVM, and PIT starts a new one.
 */
public final class StopSpinningThreads implements TestWatcher {
  @Override
  @SuppressWarnings({"deprecation", "removal"})
  public void testFailed(ExtensionContext context, Throwable cause) {
    // PIT names a test that fails with no mutant, but not why. It shows that run's log alone.
    System.getLogger("mutation").log(System.Logger.Level.ERROR, context.getDisplayName(), cause);
    if (comeToRest()) {
      return;
    }
    try {
      busyThreads().forEach(Thread::stop);
    } catch (UnsupportedOperationException newerJdk) {
      Runtime.getRuntime().halt(1);
    }
    if (!comeToRest()) {
      Runtime.getRuntime().halt(1);
    }
  }

  private static boolean comeToRest() {
    try {
      await()
          .pollInSameThread()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(10))
          .atMost(Duration.ofMillis(200))
          .until(() -> busyThreads().isEmpty());
      return true;
    } catch (ConditionTimeoutException stillBusy) {
      return false;
    }
  }

  private static List<Thread> busyThreads() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(StopSpinningThreads::isBusy)
        .map(Map.Entry::getKey)
        .toList();
  }

  private static boolean isBusy(Map.Entry<Thread, StackTraceElement[]> thread) {
    return thread.getKey() != Thread.currentThread()
        && thread.getKey().getState() == Thread.State.RUNNABLE
        && Stream.of(thread.getValue())
            .anyMatch(frame -> frame.getClassName().startsWith("dev.fenceline."));
  }
}
