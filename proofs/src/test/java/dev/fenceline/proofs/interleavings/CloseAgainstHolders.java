package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.opencl.OpenLifetime;
import java.util.List;

/** An OpenCL object that is closed beside its users is freed once, and after every use. */
final class CloseAgainstHolders extends Race {
  private final OpenLifetime lifetime = new OpenLifetime(journal.step("freed"));
  private final Runnable use = journal.step("used");

  @Override
  List<Act> actors() {
    return List.of(this::useTwice, this::useTwice, this::closeAndUse);
  }

  private void useTwice() {
    lifetime.tryUse(use);
    lifetime.tryUse(use);
  }

  private void closeAndUse() {
    lifetime.close();
    lifetime.tryUse(journal.step("used after its close"));
  }

  @Override
  void verify() {
    assertThat(journal.ran)
        .containsOnlyOnce("freed")
        .endsWith("freed")
        .doesNotContain("used after its close");
  }
}
