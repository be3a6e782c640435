package dev.fenceline.device.sed;

/** Refuses a value that is out of range, naming it and the range. */
final class Bounds {
  private Bounds() {}

  static long require(String what, long value, long least, long most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          what + " cannot be " + value + ": use " + least + " to " + most);
    }
    return value;
  }

  static double require(String what, double value, double least, double most) {
    if (!(value >= least && value <= most)) {
      throw new IllegalArgumentException(
          what + " cannot be " + value + ": use " + least + " to " + most);
    }
    return value;
  }
}
