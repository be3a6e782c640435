package dev.fenceline.jmh.compare;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One line of the table.
 *
 * @param group the name that a filter picks it by
 * @param peers what ours is compared with, of which the best counts. With none, the figure itself
 *     counts.
 */
record Row(String group, String title, Figure figure, Variant ours, List<Variant> peers) {
  @Nullable Variant bestPeer(Results results) {
    return peers.stream()
        .max(Comparator.comparingDouble(peer -> figure.advantage(results.median(peer, figure), 1)))
        .orElse(null);
  }

  Stream<Variant> variants() {
    return Stream.concat(Stream.of(ours), peers.stream());
  }
}
