package dev.fenceline.queues;

/** HdrHistogram is optional, since {@code jlink} refuses it. */
public final class Histograms {
  private Histograms() {}

  /**
   * Call this before the first use of HdrHistogram.
   *
   * @param user the class that is about to use it
   * @param purpose the subject of the message
   * @throws IllegalStateException if that class cannot reach it
   */
  public static void require(Class<?> user, String purpose) {
    if (!isReadableBy(user)) {
      throw new IllegalStateException(
          purpose
              + " needs HdrHistogram: add org.hdrhistogram:HdrHistogram:2.2.2, and on the module"
              + " path or in a linked image also --add-modules HdrHistogram");
    }
  }

  private static boolean isReadableBy(Class<?> user) {
    try {
      Class<?> found = Class.forName("org.HdrHistogram.Histogram", false, user.getClassLoader());
      return user.getModule().canRead(found.getModule());
    } catch (ClassNotFoundException missing) {
      return false;
    }
  }
}
