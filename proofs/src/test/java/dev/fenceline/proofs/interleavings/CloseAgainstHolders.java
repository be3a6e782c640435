package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.Lifetime;
import java.util.List;

/** An object that is closed beside its user is freed once, and after every use. */
final class CloseAgainstHolders extends Race {

  private final Lifetime lifetime = new Lifetime(journal.step("freed"));
  private final Runnable use = journal.step("used");
  private final Runnable lateUse = journal.step("used after its close");

  @Override
  public List<Act> actors() {
    return List.of(() -> tryUse(use), this::closeAndUse);
  }

  private void closeAndUse() {
    lifetime.close();
    tryUse(lateUse);
  }

  private void tryUse(Runnable step) {
    if (lifetime.tryHold()) {
      step.run();
      lifetime.drop();
    }
  }

  @Override
  public void verify() {
    assertThat(journal.ran)
        .containsOnlyOnce("freed")
        .endsWith("freed")
        .doesNotContain("used after its close");
  }
}
