package dev.fenceline.jmh.compare;

import dev.fenceline.jmh.peers.Peer;
import dev.fenceline.jmh.scenarios.AfterIdleness;
import dev.fenceline.jmh.scenarios.BareThreads;
import dev.fenceline.jmh.scenarios.BesideAFlood;
import dev.fenceline.jmh.scenarios.ColdKey;
import dev.fenceline.jmh.scenarios.Composition;
import dev.fenceline.jmh.scenarios.Graphs;
import dev.fenceline.jmh.scenarios.HighBehindNormalWork;
import dev.fenceline.jmh.scenarios.HighBesideAFence;
import dev.fenceline.jmh.scenarios.Keys;
import dev.fenceline.jmh.scenarios.ManyWaiters;
import dev.fenceline.jmh.scenarios.NewJvm;
import dev.fenceline.jmh.scenarios.Values;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * How many iterations a variant runs, as seen to be needed on two cores. There the compiler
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
  static TimeValue timeOfATurn(Variant variant) {
    boolean isPaced =
        List.of(
                AfterIdleness.class,
                ColdKey.class,
                BesideAFlood.class,
                HighBesideAFence.class,
                HighBehindNormalWork.class)
            .contains(variant.scenario());
    return TimeValue.milliseconds(isPaced ? 400 : 200);
  }

  /** Returns how many iterations the variant needs until its rate levels off. */
  static int toWarmUp(Variant variant) {
    if (variant.scenario() == NewJvm.class) {
      return 0;
    }
    Map<String, String> parameters = variant.parameters();
    if (variant.scenario() == BesideAFlood.class || variant.scenario() == HighBesideAFence.class) {
      // A call that waits for the whole flood takes as long in the interpreter.
      return variant.isOnAPeer() && !Peer.FUTURES.name().equals(parameters.get("peer"))
          ? SLOW_COMMANDS
          : FENCELINE;
    }
    if (variant.scenario() == Keys.class && !variant.isOnAPeer()) {
      return FENCELINE;
    }
    if (variant.scenario() == AfterIdleness.class
        || variant.scenario() == BareThreads.class
        || variant.scenario() == HighBehindNormalWork.class
        || parameters.getOrDefault("work", "").contains("MICROSECOND")) {
      return SLOW_COMMANDS;
    }
    if (variant.scenario() == Composition.class
        || variant.scenario() == Values.class
        || variant.scenario() == ManyWaiters.class) {
      return variant.method().endsWith("Futures") ? PEER : COMPOSED;
    }
    if (variant.scenario() == Graphs.class) {
      return variant.method().endsWith("Futures") ? PEER : FENCELINE;
    }
    int usual = variant.isOnAPeer() ? PEER : FENCELINE;
    return Integer.parseInt(parameters.getOrDefault("producers", "1")) > 4
        ? usual + CROWDED
        : usual;
  }
}
