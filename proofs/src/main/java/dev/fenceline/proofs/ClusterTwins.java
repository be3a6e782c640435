package dev.fenceline.proofs;

/** Twins of the cluster barrier. */
public final class ClusterTwins {
  public static final Twin OLD_ORDER =
      new Twin(
          "the counter is loaded after the local barrier",
          new Edit("Step", "LOAD(1, \"load the counter\"),", ""),
          new Edit("Step", "SIGNAL(3,", "LOAD(1, \"load the counter\"), SIGNAL(3,"));

  public static final Twin COUNTER_WRAPS_EARLY =
      new Twin(
          "the counter wraps after 2",
          new Edit("Seat", "(generation + 1) & 3", "(generation + 1) % 3"));

  public static final Twin SLOT_NOT_AWAITED =
      new Twin("nobody waits for a slot", new Edit("Step", "this == WAIT_FOR_SLOT ||", ""));

  public static final Twin WOKEN_BEFORE_THE_FLIP =
      new Twin(
          "sleepers are woken before their phase flips",
          new Edit("Phase", "sleepers.wakeAll();", ""),
          new Edit("Phase", "long before =", "sleepers.wakeAll(); long before ="));

  public static final Twin WOKEN_BEFORE_THE_BREAK =
      new Twin(
          "sleepers are woken before the barrier breaks",
          new Edit("BrokenState", "cluster.wakeAll();", ""),
          new Edit("BrokenState", "boolean stands =", "cluster.wakeAll(); boolean stands ="));

  private ClusterTwins() {}
}
