package dev.fenceline.jmh;

import dev.fenceline.device.sed.Arbiter;

/** The arbiters that are built in. */
public enum ArbiterKind {
  NEXT_LANE,
  NEIGHBOURS,
  LOWEST_FIT;

  Arbiter arbiter() {
    return switch (this) {
      case NEXT_LANE -> Arbiter.nextLane();
      case NEIGHBOURS -> Arbiter.neighbours(2);
      case LOWEST_FIT -> Arbiter.lowestFit();
    };
  }
}
