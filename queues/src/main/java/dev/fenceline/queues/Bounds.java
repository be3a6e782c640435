package dev.fenceline.queues;

/** Refuses a value that is out of range, naming it and the range. */
public final class Bounds {
  private Bounds() {}

  public static long require(String what, long value, long least, long most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          what + " cannot be " + value + ": use " + least + " to " + most);
    }
    return value;
  }

  public static double require(String what, double value, double least, double most) {
    if (!(value >= least && value <= most)) {
      throw new IllegalArgumentException(
          what + " cannot be " + value + ": use " + least + " to " + most);
    }
    return value;
  }
}
