package dev.fenceline.jmh.compare;

import dev.fenceline.jmh.peers.Peer;
import dev.fenceline.jmh.scenarios.AfterIdleness;
import dev.fenceline.jmh.scenarios.BareThreads;
import dev.fenceline.jmh.scenarios.BesideAFlood;
import dev.fenceline.jmh.scenarios.ColdKey;
import dev.fenceline.jmh.scenarios.Composition;
import dev.fenceline.jmh.scenarios.Crowd;
import dev.fenceline.jmh.scenarios.Graphs;
import dev.fenceline.jmh.scenarios.Keys;
import dev.fenceline.jmh.scenarios.Lending;
import dev.fenceline.jmh.scenarios.NewJvm;
import dev.fenceline.jmh.scenarios.Outranking;
import dev.fenceline.jmh.scenarios.Values;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * How many iterations an entrant runs, as seen to be needed on two cores. There the compiler
 * competes with the benchmark's threads, so more code or more threads take longer.
 */
final class Iterations {
  static final TimeValue WARM_UP_TIME = TimeValue.milliseconds(400);

  private static final int SLOW_COMMANDS = 3;
  private static final int PEER = 6;
  private static final int FENCELINE = 15;
  private static final int CROWDED = 5;
  private static final int COMPOSED = 25;

  private Iterations() {}

  /** A paced caller makes few calls, and after idleness only ten a second. */
  static TimeValue timeOfATurn(Entrant entrant) {
    boolean isPaced =
        List.of(
                AfterIdleness.class,
                ColdKey.class,
                BesideAFlood.class,
                Outranking.class,
                Lending.class)
            .contains(entrant.scenario());
    return TimeValue.milliseconds(isPaced ? 400 : 200);
  }

  /** As many as it takes to level off. */
  static int toWarmUp(Entrant entrant) {
    if (entrant.scenario() == NewJvm.class) {
      return 0;
    }
    Map<String, String> parameters = entrant.parameters();
    if (entrant.scenario() == BesideAFlood.class || entrant.scenario() == Outranking.class) {
      // A call that waits for the whole flood takes as long in the interpreter.
      return entrant.isOnAPeer() && !Peer.FUTURES.name().equals(parameters.get("peer"))
          ? SLOW_COMMANDS
          : FENCELINE;
    }
    if (entrant.scenario() == Keys.class && !entrant.isOnAPeer()) {
      return FENCELINE;
    }
    if (entrant.scenario() == AfterIdleness.class
        || entrant.scenario() == BareThreads.class
        || entrant.scenario() == Lending.class
        || parameters.getOrDefault("work", "").contains("MICROSECOND")) {
      return SLOW_COMMANDS;
    }
    if (entrant.scenario() == Composition.class
        || entrant.scenario() == Values.class
        || entrant.scenario() == Crowd.class) {
      return entrant.method().endsWith("Futures") ? PEER : COMPOSED;
    }
    if (entrant.scenario() == Graphs.class) {
      return entrant.method().endsWith("Futures") ? PEER : FENCELINE;
    }
    int usual = entrant.isOnAPeer() ? PEER : FENCELINE;
    return Integer.parseInt(parameters.getOrDefault("producers", "1")) > 4
        ? usual + CROWDED
        : usual;
  }
}
