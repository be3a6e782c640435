package dev.fenceline.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.fenceline.queues.Token;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** G9: two threads each post work and try the token. Its holders do all of it, one at a time. */
@JCStressTest
@Outcome(id = "2, 0", expect = ACCEPTABLE, desc = "Both jobs were done, once each")
@Outcome(expect = FORBIDDEN, desc = "A job was left behind, or two threads held the token")
@State
public class DispatchToken {
  private final Token token = new Token();

  // These fields are plain, so that only the token orders them.
  private final boolean[] posted = new boolean[2];
  private final boolean[] served = new boolean[2];
  private int done;

  @Actor
  public void first() {
    post(0);
  }

  @Actor
  public void second() {
    post(1);
  }

  @Arbiter
  public void check(II_Result result) {
    result.r1 = done;
    result.r2 = token.takeOrMark() ? 0 : 1;
  }

  private void post(int job) {
    posted[job] = true;
    while (token.takeOrMark()) {
      for (int other = 0; other < 2; other++) {
        if (posted[other] && !served[other]) {
          served[other] = true;
          done++;
        }
      }
      if (!token.release()) {
        return;
      }
    }
  }
}
