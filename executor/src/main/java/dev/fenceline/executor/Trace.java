package dev.fenceline.executor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.trace.Export;
import dev.fenceline.executor.trace.Recorder;
import dev.fenceline.queues.Bounds;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A bounded recording of what executors do, for Perfetto. Give it to each {@link
 * ExecutorBuilder#trace}, and they share one time axis. Any thread may call any method, while they
 * run or after they have closed.
 *
 * <p>It keeps its first records, and counts those that no longer fit. It keeps no command
 * reachable.
 *
 * <p>Only {@code writeTo} blocks, for its output.
 */
public final class Trace {
  private static final int MOST_RECORDS = 1 << 24;

  final Recorder recorder;

  private Trace(int records) {
    recorder = new Recorder(records);
  }

  /**
   * Takes 48 bytes for each record, at once. A command needs two records, and a batch or a wait two
   * or three.
   *
   * @param records the most that it keeps
   * @return an empty trace
   * @throws IllegalArgumentException unless that is 1 to 16,777,216
   */
  public static Trace withCapacity(int records) {
    return new Trace((int) Bounds.require("a trace's capacity", records, 1, MOST_RECORDS));
  }

  /** {@return how many records did not fit} */
  public long dropped() {
    return recorder.buffer().dropped();
  }

  /** Forgets the records and the drops so far, and records anew. */
  public void restart() {
    recorder.restart();
  }

  /**
   * Writes the records so far as Chrome trace-event JSON, in ASCII. It flushes the writer, and
   * leaves it open.
   *
   * @param writer takes the text
   * @throws IOException if the writing fails
   */
  public void writeTo(Writer writer) throws IOException {
    Export.write(recorder.buffer(), requireNonNull(writer, "writer is null"));
    writer.flush();
  }

  /**
   * Like {@link #writeTo(Writer)}, into a new file or over an old one.
   *
   * @param file where to write
   * @throws IOException if the writing fails
   */
  public void writeTo(Path file) throws IOException {
    try (Writer writer = Files.newBufferedWriter(requireNonNull(file, "file is null"))) {
      writeTo(writer);
    }
  }

  @Override
  public String toString() {
    return "Trace[" + dropped() + " dropped]";
  }
}
