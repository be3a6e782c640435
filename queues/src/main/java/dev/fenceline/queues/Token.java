package dev.fenceline.queues;

/**
 * The right to touch some state, for which nobody ever waits. Whoever fails to take the token marks
 * it, and the holder learns of that on release and must see to whatever the other came for.
 *
 * <p>Both operations are atomic updates of one word, so each holder sees what earlier holders did,
 * and what those who marked the token did before they marked it. Both are wait-free.
 */
public final class Token {
  /** Attempts since the last release. Any thread raises it, and the holder zeroes it. */
  private final PaddedLong attempts = new PaddedLong(0);

  public boolean takeOrMark() {
    return attempts.getAndAdd(1) == 0;
  }

  /** The holder only. Returns whether the token was marked. */
  public boolean release() {
    return attempts.getAndSet(0) > 1;
  }

  /** The holder only. Like a release that is followed at once by a take. */
  public boolean renew() {
    return attempts.getAndSet(1) > 1;
  }
}
