package dev.fenceline.device;

import static java.util.Objects.requireNonNull;

/** A command with a name for traces. Any other goes by its class. */
public interface Labelled {
  /**
   * Called on the thread that enqueues the command, perhaps several times, and only if its executor
   * has a trace. If it throws, so does that call, which adds nothing.
   *
   * @return the name
   */
  String label();

  /**
   * A host command that runs the task, and has the label as its {@code toString} too.
   *
   * @param label its name in traces
   * @param task what to run
   * @return the command
   */
  static Runnable task(String label, Runnable task) {
    return new LabelledTask(
        requireNonNull(label, "label is null"), requireNonNull(task, "task is null"));
  }
}
