package dev.fenceline.executor.event;

import java.util.function.Consumer;

/**
 * A leaf that some point depends on. See {@link SignalSearch}.
 *
 * @param source what the point depends on
 * @param kind how it depends on that
 */
public record Dependency(Leaf source, Kind kind) {
  /** Gives one thread the dependencies of a queue's or a line's points, each of them once. */
  public interface Reader {
    /** Passes on those of the point at this position that it has not passed on before. */
    void readUpTo(long position, Consumer<Dependency> action);
  }

  /** How a point depends on a source. */
  public enum Kind {
    /** The point can settle first, and only its {@code settled()} event waits for the source. */
    COVERS,

    /** The point cannot settle before the source has. */
    AWAITS,

    /** The point cannot settle before the source and all that the source covers have. */
    AWAITS_SETTLED;

    /** How a point depends on a source that it reaches in this way and then in the next. */
    Kind then(Kind next) {
      return this == AWAITS_SETTLED || next == AWAITS ? this : next;
    }
  }
}
