package dev.fenceline.device.cluster;

import dev.fenceline.queues.Bounds;
import dev.fenceline.queues.Text;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What to explore: every member of a cluster goes through that many rounds of a variant. */
record Problem(Variant variant, Shape shape, int rounds) {
  private static final Pattern FORM = Pattern.compile("(\\w+) (\\d{1,4})x(\\d{1,4}) (\\d{1,4})");
  private static final int MAX_MEMBERS = 12;
  private static final int MAX_ROUNDS = 16;

  Problem {
    Bounds.require("the members to explore", shape.size(), 1, MAX_MEMBERS);
    Bounds.require("the rounds to explore", rounds, 1, MAX_ROUNDS);
  }

  /** Reads what {@link #toString} writes. */
  static Problem parse(String text) {
    Matcher parts = FORM.matcher(text);
    Optional<Variant> variant =
        Stream.of(Variant.values())
            .filter(known -> parts.matches() && known.name().equalsIgnoreCase(parts.group(1)))
            .findAny();
    if (variant.isEmpty()) {
      throw new IllegalArgumentException(
          "cannot explore %s: give one of %s, groups x members and rounds, as in 'SWAPPED 2x2 1'"
              .formatted(Text.quote(text), List.of(Variant.values())));
    }
    Shape shape = new Shape(Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
    return new Problem(variant.get(), shape, Integer.parseInt(parts.group(4)));
  }

  Cluster newCluster() {
    return variant.newCluster(shape);
  }

  boolean canMove(MemberState memberState) {
    return memberState.round < rounds && memberState.isReady();
  }

  @Override
  public String toString() {
    return variant + " " + shape + " " + rounds;
  }
}
