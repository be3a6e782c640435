package dev.fenceline.executor;

/** How a queue ranks on its hardware queue. */
public enum Priority {
  /** The default. Beside a backlog of high work, normal queues together get one batch in nine. */
  NORMAL,

  /** Goes ahead of normal work that the device does not yet have, even if that is fenced. */
  HIGH
}
