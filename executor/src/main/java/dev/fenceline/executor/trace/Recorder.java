package dev.fenceline.executor.trace;

/** The buffer that a trace's executors write to at present. */
public final class Recorder {
  private final int capacity;

  /** Replaced by any thread. A record that races with that goes to the old one. */
  private volatile RecordBuffer buffer;

  public Recorder(int capacity) {
    this.capacity = capacity;
    this.buffer = new RecordBuffer(capacity);
  }

  public RecordBuffer buffer() {
    return buffer;
  }

  public void restart() {
    buffer = new RecordBuffer(capacity);
  }
}
