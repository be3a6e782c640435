package dev.fenceline.proofs;

/** Twins that make a store a mere release, so that a later load may pass it, even on x86. */
public final class MissingFence {
  public static final Twin AFTER_THE_TAIL =
      new Twin(
          "no fence between the tail and the permit",
          new Edit(
              "SlotWriter",
              "volatile long tail;",
              "volatile long tail; static final java.lang.invoke.VarHandle TAIL ="
                  + " Handles.of(java.lang.invoke.MethodHandles.lookup(), \"tail\", long.class);"),
          new Edit(
              "SlotWriter",
              "tail = position + 1;",
              "TAIL.setRelease((SlotWriterFields) this, position + 1);"));

  public static final Twin AFTER_A_COUNTER =
      new Twin(
          "no fence after a counter rises or a doorbell is cleared",
          new Edit("PaddedLong", "value = next;", "VALUE.setRelease(this, next);"));

  public static final Twin AFTER_THE_HORIZON =
      new Twin(
          "no fence between the horizon and the marks",
          new Edit("Submission", "private volatile long horizon;", "private long horizon;"),
          new Edit(
              "Submission",
              "horizon = tail;",
              "java.lang.invoke.VarHandle.releaseFence(); horizon = tail;"));

  private MissingFence() {}
}
