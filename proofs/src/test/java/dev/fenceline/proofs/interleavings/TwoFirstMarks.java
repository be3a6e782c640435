package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.MarkRing;
import java.util.List;

/** G3: two threads that each make the first mark of a ring both keep theirs. */
final class TwoFirstMarks extends Race {

  private final MarkRing marks = new MarkRing(8);

  @Override
  public List<Act> actors() {
    return List.of(() -> marks.mark(2), () -> marks.mark(5));
  }

  @Override
  public void verify() {
    assertThat(marks.firstMarked(0, 8)).isEqualTo(2);
    assertThat(marks.firstMarked(3, 8)).isEqualTo(5);
  }
}
