package dev.fenceline.executor.trace;

/** What a record of a trace says. Its times are the host's, unless stated. */
public enum Kind {
  /** A slot was added. The end is the thread's id, and the subject a label or a class. */
  ENQUEUED,
  /** Slots were offered to the device. */
  DISPATCHED,
  /** A moving queue's slots from here on went to a hardware queue, whose index is the count. */
  PLACED,

  /** The device had slots, from the offer until it completed them. */
  COMPLETED,
  /** A command ran. Both times are the device's. */
  RAN,
  /** Commands were passed over. */
  SKIPPED,
  /** The dispatcher came to a wait, a signal or a callback. The subject is a {@link Note}. */
  MET,
  /** That slot is over. */
  PASSED,
  /** The device read its clock between the two times. The subject is the reading. */
  STAMPED,
  /** A thread began to wait. The position is its id, and the subject a {@link Blocked}. */
  BLOCKED,
  /** That thread went on. */
  RESUMED,
  /** Something failed. The subject says what. */
  FAULT
}
