package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.keyed.KeyedExecutor;
import dev.fenceline.executor.rig.SteppedExecutor;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/**
 * A key's tasks change threads in the middle of a batch. Each runs once, and sees the one before.
 */
@JCStressTest
@Outcome(id = "1234", expect = ACCEPTABLE, desc = "In order, and each write was seen")
@Outcome(expect = FORBIDDEN, desc = "Out of order, lost, repeated, or a write was missed")
@State
public class RecallAgainstBegin {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(2);
  private final KeyedExecutor<String> keyed = KeyedExecutor.create(rig.executor);
  private int digits;

  public RecallAgainstBegin() {
    for (int i = 0; i < 3; i++) {
      keyed.execute("key", () -> {}); // These let the first thread's batches grow.
    }
    rig.step(0);
    for (int i = 1; i <= 4; i++) {
      int digit = i;
      keyed.execute("key", () -> append(digit));
    }
  }

  @Actor
  public void firstThread() {
    rig.step(0);
  }

  @Actor
  public void secondThread() {
    actors.lineUp();
    keyed.pending("key");
    rig.step(1);
  }

  @Arbiter
  public void drain(I_Result result) {
    rig.runDry();
    result.r1 = digits;
  }

  private void append(int digit) {
    if (digit == 1) {
      actors.lineUp();
    }
    digits = 10 * digits + digit;
  }
}
