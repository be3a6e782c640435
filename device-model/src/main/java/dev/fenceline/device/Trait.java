package dev.fenceline.device;

/** A promise or a need that a {@link Device} declares. With none, only workers call the device. */
public enum Trait {
  /** Each hardware queue finishes one batch before it begins the next. */
  IN_ORDER,

  /** A hardware queue can hold a batch until {@link Batch#awaited} is met. Needs IN_ORDER. */
  DEVICE_WAITS,

  /**
   * A hardware queue reports a batch's failures and its completion before it takes a command of the
   * next, so that dependants of a failure are still skipped. Needs IN_ORDER.
   */
  CAN_SKIP,

  /** Any thread may call a hardware queue, so a caller about to block submits its own commands. */
  CALLER_DISPATCH,

  /**
   * The device's own threads fetch their work: see {@link HardwareQueue#summon}. Needs
   * CALLER_DISPATCH.
   */
  SELF_DISPATCH,

  /**
   * Calls to a hardware queue may block, so each gets a worker of its own. Nothing polls while a
   * call is blocked: only a completion that another thread reports is seen then. Excludes
   * CALLER_DISPATCH.
   */
  SUBMIT_MAY_BLOCK
}
