package dev.fenceline.executor.rig;

import java.util.ArrayList;
import java.util.List;

/** Commands that note their labels. The model checker treats each note as one step. */
public final class Journal {
  public final List<String> ran = new ArrayList<>();

  public Runnable step(String label) {
    return () -> note(label);
  }

  public Runnable failing(String label) {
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
