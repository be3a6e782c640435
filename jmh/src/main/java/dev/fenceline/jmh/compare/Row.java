package dev.fenceline.jmh.compare;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

  /** A peer that the best one leads by more than forks can differ runs no further. */
  private static final double CLOSE = 2;

  /** The same row with only those peers that came close to the best. */
  Row afterTheHeat(Results heat) {
    Entrant best = bestPeer(heat);
    if (best == null) {
      return this;
    }
    double top = heat.median(best, figure);
    List<Entrant> finalists =
        peers.stream()
            .filter(
                peer ->
                    peer.equals(best) || figure.advantage(top, heat.median(peer, figure)) <= CLOSE)
            .toList();
    return new Row(group, title, figure, ours, finalists, target);
  }

  @Nullable Entrant bestPeer(Results results) {
    return peers.stream()
        .max(Comparator.comparingDouble(peer -> figure.advantage(results.median(peer, figure), 1)))
        .orElse(null);
  }

  Stream<Entrant> entrants() {
    return Stream.concat(Stream.of(ours), peers.stream());
  }
}
