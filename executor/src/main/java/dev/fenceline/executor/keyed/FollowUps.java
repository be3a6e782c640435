package dev.fenceline.executor.keyed;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/**
 * Runs what a holder of the lock has left for after its unlock. Waking a key's waiters can release
 * another key, whose waiters follow, and so on without limit. So a thread that is inside this call
 * only lists the further actions, and comes to them on its way out.
 */
final class FollowUps {
  private static final ThreadLocal<Queue<Runnable>> LISTED =
      ThreadLocal.withInitial(ArrayDeque::new);

  private FollowUps() {}

  /** No action may throw, unless the heap is full. */
  static void run(List<Runnable> actions) {
    Queue<Runnable> listed = LISTED.get();
    boolean isInside = !listed.isEmpty();
    listed.addAll(actions);
    while (!isInside && !listed.isEmpty()) {
      try {
        listed.element().run();
      } catch (OutOfMemoryError full) {
        // The waiters that it could not wake have gone to the recovery thread.
      } finally {
        listed.remove();
      }
    }
  }
}
