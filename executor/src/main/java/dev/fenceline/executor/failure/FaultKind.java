package dev.fenceline.executor.failure;

/** The kinds of thing that go wrong. */
public enum FaultKind {
  COMMAND("had a command fail"),
  CALLBACK("had a callback fail"),
  PART("had %s fail"),
  SIGNAL("had a signal refused"),
  CANCELLED("was cancelled"),
  ABORTED("was aborted"),
  LOST("lost its device"),
  STALLED("was failed by the watchdog"),
  STRANDED("was closed while held by a wait"),
  UNRESCUED("gave up its rescue"),
  TASK("queue", "had a task fail"),
  TIMELINE("timeline", "has failed"),
  STAGE("stage", "completed exceptionally"),
  CHECKPOINT("checkpoint", "was not renewed in time");

  /** What it is said of, where it has no position in a queue. */
  final String subject;

  /** Completes the sentence "queue 'x' ... at position 3". */
  final String verb;

  FaultKind(String verb) {
    this("executor", verb);
  }

  FaultKind(String subject, String verb) {
    this.subject = subject;
    this.verb = verb;
  }
}
