package dev.fenceline.device.sed;

import java.util.Locale;

/**
 * The arbiters that are built in. Where no lane fits, neighbours and lowest fit name the one that
 * came closest. Under spreading that may be the current lane, which then takes the output after
 * all.
 */
enum Arbiters implements Arbiter {
  NEXT_LANE {
    @Override
    public int choose(Lanes lanes, long cycle) {
      int current = lanes.current();
      if (lanes.fits(current, cycle)) {
        return current;
      }
      return current + 1 == lanes.count() ? 0 : current + 1;
    }
  },

  LOWEST_FIT {
    @Override
    public int choose(Lanes lanes, long cycle) {
      if (lanes.isDescending() && !lanes.isSpreading()) {
        return lanes.bisect(cycle);
      }
      int closest = 0;
      for (int lane = 0; lane < lanes.count(); lane++) {
        if (lanes.fits(lane, cycle)) {
          return lane;
        }
        closest = closer(lanes, closest, lane);
      }
      return closest;
    }
  };

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private static int closer(Lanes lanes, int first, int second) {
    return lanes.lastCycle(second) < lanes.lastCycle(first) ? second : first;
  }

  record Neighbours(int radius) implements Arbiter {
    @Override
    public int choose(Lanes lanes, long cycle) {
      int closest = lanes.current();
      int tries = Math.min(2 * radius + 1, lanes.count());
      for (int i = 0; i < tries; i++) {
        int offset = i % 2 == 0 ? i / 2 : -(i + 1) / 2;
        int lane = Math.floorMod(lanes.current() + offset, lanes.count());
        if (lanes.fits(lane, cycle)) {
          return lane;
        }
        closest = closer(lanes, closest, lane);
      }
      return closest;
    }

    @Override
    public String toString() {
      return "neighbours within " + radius;
    }
  }
}
