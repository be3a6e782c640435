package dev.fenceline.stress;

import static java.util.Objects.requireNonNull;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.Event;
import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JZ_Result;

/** G3: an event that another thread records never waits for a command that it does not cover. */
@JCStressTest
@Outcome(
    id = "2, true",
    expect = ACCEPTABLE,
    desc = "It ends before the next command, and completed first")
@Outcome(id = "3, false", expect = ACCEPTABLE, desc = "It covers the next command")
@Outcome(expect = FORBIDDEN, desc = "A range ran on past the event")
@State
public class RecordAgainstDispatch {
  private final TwoActors actors = new TwoActors();
  private final SteppedExecutor<Runnable> rig = actors.stepped(DeviceKind.INLINE, 1);
  private final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  private @Nullable Event event;
  private boolean completeBeforeNext;

  @Actor
  public void recorder() {
    actors.lineUp();
    event = queue.record();
  }

  @Actor
  public void ownerAndDispatcher() {
    Runnable next = () -> completeBeforeNext = requireNonNull(event).isComplete();
    queue.enqueue(() -> {});
    rig.step(0); // The window has now grown, so that one range can hold both commands.
    queue.enqueue(() -> {});
    actors.lineUp();
    queue.enqueue(next);
    rig.dispatch(0);
  }

  @Arbiter
  public void drain(JZ_Result result) {
    rig.runDry();
    result.r1 = ExecutorInternals.positionOf(requireNonNull(event));
    result.r2 = completeBeforeNext;
  }
}
