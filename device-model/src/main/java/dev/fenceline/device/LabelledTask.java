package dev.fenceline.device;

/** See {@link Labelled#task}. */
record LabelledTask(String label, Runnable task) implements Labelled, Runnable {
  @Override
  public void run() {
    task.run();
  }

  @Override
  public String toString() {
    return label;
  }
}
