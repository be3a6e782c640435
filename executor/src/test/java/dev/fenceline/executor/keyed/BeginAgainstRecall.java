package dev.fenceline.executor.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import java.util.List;

/** A recall learns exactly how many tasks of a batch begin. */
public final class BeginAgainstRecall extends Race {
  private final KeyBatch batch = new KeyBatch(null);
  private int begun = 1;
  private int seen;

  public BeginAgainstRecall() {
    batch.beginRun();
  }

  @Override
  public List<Act> actors() {
    return List.of(
        () -> {
          while (begun < 3 && batch.tryBegin(begun)) {
            begun++;
          }
        },
        () -> seen = batch.recall());
  }

  @Override
  public void verify() {
    assertThat(seen).isEqualTo(begun);
  }
}
