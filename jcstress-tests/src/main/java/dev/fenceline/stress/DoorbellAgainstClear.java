package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.queues.Doorbell;
import dev.fenceline.queues.SystemParker;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** G9: work is published and the doorbell rung, as its thread clears the last ring and looks. */
@JCStressTest
@Outcome(
    id = {"true, true", "true, false"},
    expect = ACCEPTABLE,
    desc = "The look found the work")
@Outcome(id = "false, true", expect = ACCEPTABLE, desc = "The ring stayed set")
@Outcome(expect = FORBIDDEN, desc = "The thread sleeps on its work")
@State
public class DoorbellAgainstClear {
  private final Doorbell doorbell = new Doorbell(SystemParker.INSTANCE);
  private volatile boolean work;

  public DoorbellAgainstClear() {
    doorbell.ring();
  }

  @Actor
  public void ringer() {
    work = true;
    doorbell.ring();
  }

  @Actor
  public void service(ZZ_Result result) {
    doorbell.clear();
    result.r1 = work;
  }

  @Arbiter
  public void check(ZZ_Result result) {
    result.r2 = doorbell.isRung();
  }
}
