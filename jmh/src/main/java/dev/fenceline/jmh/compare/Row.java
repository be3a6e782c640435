package dev.fenceline.jmh.compare;

import java.util.List;
import java.util.stream.Stream;

/**
 * One target.
 *
 * @param group the name that a filter picks it by
 * @param peers what ours is compared with, of which the best counts. With none, the figure itself
 *     counts.
 * @param target the least advantage, or with no peers the largest figure; NaN if it is only shown
 */
record Row(
    String group, String title, Figure figure, Entrant ours, List<Entrant> peers, double target) {
  static final double SHOWN = Double.NaN;

  Stream<Entrant> entrants() {
    return Stream.concat(Stream.of(ours), peers.stream());
  }
}
