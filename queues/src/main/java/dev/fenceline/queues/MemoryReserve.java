package dev.fenceline.queues;

import org.jspecify.annotations.Nullable;

/**
 * Two blocks of heap that are given up when the heap is full, so that there is room to report that.
 * One is for a command that has failed or a wake-up that is due, and the other for a lost device. A
 * command that is still filling the heap takes whatever a loss gives up, and its own block then
 * lets that loss finish. The {@link RecoveryThread} takes them back. All executors share the two.
 * Any thread may call any method.
 */
public enum MemoryReserve {
  FOR_CARRYING_ON,
  FOR_A_LOSS;

  /**
   * G1 allocates only in empty regions, and a block of this size has at least one to itself. Small
   * regions need several.
   */
  private static final int BYTES =
      (int) Math.min(32 << 20, Math.max(4 << 20, Runtime.getRuntime().maxMemory() / 2048));

  /** It is taken only while this many times its size is free. */
  private static final int SPARE = 4;

  static {
    // A method's first call resolves the classes that it names, and that allocates.
    FOR_CARRYING_ON.releaseFor(new OutOfMemoryError());
    RecoveryThread.prepare();
  }

  /** Written by any thread. A race at worst allocates it twice. */
  @SuppressWarnings("ImmutableEnumChecker")
  private volatile byte @Nullable [] block;

  /** Call this before anything else is done about a throwable. It allocates nothing. */
  public void releaseFor(Throwable thrown) {
    if (thrown instanceof OutOfMemoryError && block != null) {
      block = null;
      try {
        RecoveryThread.start();
      } catch (OutOfMemoryError noThread) {
        // The first action that is deferred tries again.
      }
    }
  }

  /**
   * Takes each block, unless it has it already or memory is still short. Returns whether it has
   * both.
   */
  public static boolean refill() {
    FOR_CARRYING_ON.take();
    FOR_A_LOSS.take();
    return isHeld();
  }

  static boolean isHeld() {
    return FOR_CARRYING_ON.block != null && FOR_A_LOSS.block != null;
  }

  private void take() {
    if (block != null) {
      return;
    }
    Runtime heap = Runtime.getRuntime();
    if (heap.maxMemory() - heap.totalMemory() + heap.freeMemory() > (long) SPARE * BYTES) {
      try {
        block = new byte[BYTES];
      } catch (OutOfMemoryError stillFull) {
        // A later call tries again.
      }
    }
  }
}
