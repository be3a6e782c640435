package dev.fenceline.proofs.interleavings;

import java.util.ArrayList;
import java.util.List;

/** Commands that note their labels. The model checker treats each note as one step. */
final class Journal {
  final List<String> ran = new ArrayList<>();

  Runnable step(String label) {
    return () -> note(label);
  }

  Runnable failing(String label) {
    IllegalStateException cause = new IllegalStateException(label);
    return () -> {
      note(label);
      throw cause;
    };
  }

  private void note(String label) {
    ran.add(label);
  }
}
