package dev.fenceline.stress;

import dev.fenceline.device.cluster.SteppedCluster;
import org.openjdk.jcstress.infra.results.ZII_Result;

/**
 * A 2x2 cluster for two actors. Each plays one group's leader and the other's follower, so every
 * counter, slot and local barrier is shared between the two cores.
 */
final class CrossedCluster {
  static final int MEMBERS = 4;
  static final SteppedCluster.Script NOTHING = new SteppedCluster.Script() {};

  private final TwoActors actors = new TwoActors();
  final SteppedCluster cluster = new SteppedCluster(2, 2, actors);

  void playFirstHalf(int rounds, SteppedCluster.Script script) {
    actors.lineUp();
    cluster.play(rounds, script, 0, 3);
  }

  void playSecondHalf(int rounds, SteppedCluster.Script script) {
    actors.lineUp();
    cluster.play(rounds, script, 1, 2);
  }

  void report(ZII_Result result) {
    result.r1 = cluster.isSplit();
    result.r2 = cluster.counterOf(0);
    result.r3 = cluster.counterOf(1);
  }
}
