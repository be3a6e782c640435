package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.executor.trace.Origin;
import dev.fenceline.executor.trace.Recorder;
import dev.fenceline.executor.trace.Track;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** Two threads write into a trace with room for one record, and one of them then reads it. */
@JCStressTest
@Outcome(
    id = "0, 1",
    expect = ACCEPTABLE,
    desc = "The other's record was not yet whole, and was left out")
@Outcome(
    id = {"111, 1", "222, 1"},
    expect = ACCEPTABLE,
    desc = "One whole record, and one drop")
@Outcome(expect = FORBIDDEN, desc = "A record was torn, or neither kept nor counted")
@State
public class TraceIsNeverTorn {
  private final Recorder recorder = new Recorder(1);
  private final Track track =
      new Track(new Origin(recorder, "executor", null, true), "queue", 0, recorder);

  @Actor
  public void writer() {
    track.ran(100, 10, 1);
  }

  @Actor
  public void writerAndReader(II_Result result) {
    track.ran(200, 20, 2);
    result.r1 =
        (int)
            recorder
                .buffer()
                .read()
                .mapToLong(record -> record.start() + record.end() + record.position())
                .sum();
  }

  @Arbiter
  public void count(II_Result result) {
    result.r2 = (int) recorder.buffer().dropped();
  }
}
