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
import org.openjdk.jcstress.infra.results.II_Result;

/**
 * A task arrives as its key goes idle. It is not left behind, and sees the write of the one before.
 */
@JCStressTest
@Outcome(id = "2, 2", expect = ACCEPTABLE, desc = "The thread found the task")
@Outcome(id = "1, 2", expect = ACCEPTABLE, desc = "A thread was told of it")
@Outcome(expect = FORBIDDEN, desc = "The task is lost, or ran twice")
@State
public class KeyIdleAgainstArrival {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(1);
  private final KeyedExecutor<String> keyed = KeyedExecutor.create(rig.executor);
  private int ran;

  @Actor
  public void producer() {
    keyed.execute("key", this::count);
    actors.lineUp();
    keyed.execute("key", this::count);
  }

  @Actor
  public void device() {
    actors.lineUp();
    rig.step(0);
    rig.step(0);
  }

  @Arbiter
  public void drain(II_Result result) {
    result.r1 = ran;
    rig.runDry();
    result.r2 = ran;
  }

  private void count() {
    ran++;
  }
}
