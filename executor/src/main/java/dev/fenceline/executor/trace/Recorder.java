package dev.fenceline.executor.trace;

/** The tape that a trace's executors write to at present. */
public final class Recorder {
  private final int capacity;

  /** Replaced by any thread. A record that races with that goes to the old one. */
  private volatile Tape tape;

  public Recorder(int capacity) {
    this.capacity = capacity;
    this.tape = new Tape(capacity);
  }

  public Tape tape() {
    return tape;
  }

  public void restart() {
    tape = new Tape(capacity);
  }
}
