package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.device.cluster.SteppedCluster;
import java.util.Arrays;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** Each member marks a round as it enters, with a plain store, and finds all marks as it leaves. */
@JCStressTest
@Outcome(id = "12", expect = ACCEPTABLE, desc = "Four members found all marks in three rounds")
@Outcome(expect = FORBIDDEN, desc = "One left before another had entered, or did not see its mark")
@State
public class ClusterReleasesNobodyEarly implements SteppedCluster.Script {
  private static final int ROUNDS = 3;

  private final CrossedCluster crossed = new CrossedCluster();

  // Each member's player writes that member's elements.
  private final int[][] marks = new int[ROUNDS][CrossedCluster.MEMBERS];
  private final int[] fullRounds = new int[CrossedCluster.MEMBERS];

  @Actor
  public void firstGroup() {
    crossed.cluster.play(ROUNDS, this, 0, 1);
  }

  @Actor
  public void secondGroup() {
    crossed.cluster.play(ROUNDS, this, 2, 3);
  }

  @Arbiter
  public void check(I_Result result) {
    result.r1 = Arrays.stream(fullRounds).sum();
  }

  @Override
  public void enter(int place, int round) {
    marks[round][place] = 1;
  }

  @Override
  public void leave(int place, int round) {
    fullRounds[place] += Arrays.stream(marks[round]).min().orElseThrow();
  }
}
