package dev.fenceline.device;

/**
 * One command queue of a device. Calls to {@link #offer}, {@link #flush} and {@link #poll} come
 * from one worker and must not block. They never overlap, and each happens-before the next. {@link
 * Trait#CALLER_DISPATCH}, {@link Trait#SUBMIT_MAY_BLOCK}, {@link Trait#RUNS_INLINE} and {@link
 * #skipAhead} relax that, as does a device that calls {@link Host#step}. An exception from any
 * method loses the device.
 *
 * @param <C> the type of its commands
 */
public interface HardwareQueue<C> {
  /** The delay that means "not until something happens". */
  long NEVER = Long.MAX_VALUE;

  /**
   * Runs once on this queue's worker as it starts, and once on its polling thread if it has one,
   * possibly at the same time: the place to bind a driver's context. Only with {@link
   * Trait#SUBMIT_MAY_BLOCK} or {@link Trait#RUNS_INLINE} does each queue have those threads to
   * itself.
   */
  default void attach() {}

  /**
   * Accepts a batch, or returns false without touching it if the queue is full. After a refusal the
   * executor tries again when a batch is consumed or completed, or on {@link Host#wake}.
   *
   * @param batch the next in order
   * @return whether it was accepted
   */
  boolean offer(Batch<C> batch);

  /** Makes sure that the accepted batches will run with no further call. */
  void flush();

  /**
   * Reports what has finished, on a device that has to look. It is called after each flush, on
   * {@link Host#wake}, and when the time that it asked for has passed.
   *
   * @return nanoseconds until the next poll is needed, or {@link #NEVER}, which an idle queue must
   *     come to return, so that threads can park
   */
  default long poll() {
    return NEVER;
  }

  /**
   * A close is waiting for a {@link Trait#STEPPED} device, which moves its time on to when the next
   * command is due. The closing thread calls this as a move of {@link Host#step}.
   *
   * @return false if time did not move
   */
  default boolean skipAhead() {
    return false;
  }
}
