package dev.fenceline.device;

/** A promise or a need that a {@link Device} declares. With none, only workers call the device. */
public enum Trait {
  /** Each hardware queue finishes one command before it begins the next, in the order offered. */
  IN_ORDER,

  /** A hardware queue can hold a batch until {@link Batch#awaited} is met. Needs IN_ORDER. */
  DEVICE_WAITS,

  /**
   * A hardware queue reports a batch's failures and its completion before it takes a command of the
   * next, so that dependants of a failure are still skipped. With DEVICE_WAITS, it also reports an
   * awaited batch's failures before it completes the wait. Needs IN_ORDER.
   */
  CAN_SKIP,

  /** Any thread may call a hardware queue, so a caller about to block submits its own commands. */
  CALLER_DISPATCH,

  /**
   * {@link HardwareQueue#offer} runs the batch on the calling thread, and completes it before it
   * returns. Each hardware queue gets a thread of its own for that, and is never flushed or polled.
   * Nothing is committed to it ahead of time: {@link Batch#next} ends a batch early when another
   * queue's turn has come. Needs IN_ORDER. Excludes CALLER_DISPATCH, SUBMIT_MAY_BLOCK and
   * DEVICE_WAITS.
   */
  RUNS_INLINE,

  /**
   * {@link HardwareQueue#offer} and {@link HardwareQueue#flush} may block, so each hardware queue
   * gets a worker of its own, and a second thread that polls. A poll may therefore overlap those
   * two calls. They may wait for a poll, but a poll must not wait for them. Excludes
   * CALLER_DISPATCH.
   */
  SUBMIT_MAY_BLOCK,

  /**
   * Its commands run on the host's own cores, on threads that the executor did not make. A spinning
   * thread would take time from them. So a waiting caller parks at once, and by default so does an
   * idle worker.
   */
  SHARES_HOST_CORES,

  /**
   * Commands say when they are due, and the device takes them long before. No queue has a window,
   * so the device must hold back by {@link Batch#origin}, and refuse no batch because of another's.
   * It calls {@link Batch#consumed} for each origin's batches in the order offered. Excludes
   * IN_ORDER and SUBMIT_MAY_BLOCK.
   */
  TIMED,

  /**
   * Its time moves only inside {@link Host#step}, so a close calls {@link HardwareQueue#skipAhead}.
   * Needs TIMED.
   */
  STEPPED,

  /**
   * Its command type is {@link Runnable}, and it runs any. The executor's task decorator then wraps
   * its commands too.
   */
  TAKES_RUNNABLES,

  /**
   * It has threads of its own for its hardware queues, and the executor starts none for them. Each
   * must call {@link Host#runTurn} again and again, until it calls {@link Host#handBack} or the
   * device is closed. Needs RUNS_INLINE.
   */
  BRINGS_THREADS
}
