package dev.fenceline.proofs;

/** Twins that make a store a mere release, so that a later load may pass it, even on x86. */
public final class MissingFence {
  public static final Twin AFTER_THE_TAIL =
      new Twin(
          "no fence between the tail and the permit",
          new Edit(
              "SingleProducerRing",
              "tail = position + 1;",
              "TAIL.setRelease((CommandRing<?>) this, position + 1);"));

  public static final Twin AFTER_A_COUNTER =
      new Twin(
          "no fence after a counter rises or a doorbell is cleared",
          new Edit("PaddedLong", "value = next;", "VALUE.setRelease(this, next);"),
          new Edit("Counter", "value = next;", "VALUE.setRelease((CounterFields) this, next);"),
          new Edit(
              "Counter",
              "volatile long value;",
              "volatile long value; static final VarHandle VALUE = Handles.of(MethodHandles.lookup(), \"value\", long.class);"));

  public static final Twin AFTER_THE_HORIZON =
      new Twin(
          "no fence between the horizon and the marks",
          new Edit("ScheduledQueue", "volatile long horizon;", "long horizon;"),
          new Edit(
              "ScheduledQueue",
              "horizon = tail;",
              "java.lang.invoke.VarHandle.releaseFence(); horizon = tail;"));

  private MissingFence() {}
}
