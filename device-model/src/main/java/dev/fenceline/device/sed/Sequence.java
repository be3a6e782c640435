package dev.fenceline.device.sed;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;

/**
 * Builds a program of outputs along a time cursor, which starts at 0. For one thread at a time. A
 * call that throws leaves the sequence as it was.
 *
 * <pre>{@code
 * Sequence s = new Sequence(config).at(125_000);
 * s.parallel(() -> {
 *   s.pulse("shutter", 100_000);
 *   s.sequential(() -> s.pulse("probe", 1_000).delay(500).pulse("camera", 16));
 * });
 * s.outputs().forEach(queue::enqueue);
 * }</pre>
 */
public final class Sequence {
  private static final long SEQUENTIAL = -1;

  private final SedConfig config;
  private final List<Output> outputs = new ArrayList<>();
  private long cursor;

  /** If the innermost block is parallel, where its longest step so far ends. */
  private long parallelEnd = SEQUENTIAL;

  /** Begins an empty sequence for the channels of a dispatcher. */
  public Sequence(SedConfig config) {
    this.config = requireNonNull(config, "config is null");
  }

  /**
   * Sets the cursor.
   *
   * @throws IllegalStateException directly inside a parallel block, where the next call would not
   *     start from there
   */
  public Sequence at(long timestamp) {
    if (parallelEnd != SEQUENTIAL) {
      throw new IllegalStateException(
          "at(" + timestamp + ") is directly inside a parallel block: put it in a sequential one");
    }
    return endAt(Bounds.require("a timestamp", timestamp, 0, Output.MAX_TIMESTAMP));
  }

  /** Moves the cursor on, or back if the time is negative. */
  public Sequence delay(long units) {
    return endAt(after("a delay", units, -cursor));
  }

  /** Adds a rising edge at the cursor, which stays. */
  public Sequence on(String channel) {
    return write(channel, 0, 1);
  }

  /** Adds a falling edge at the cursor, which stays. */
  public Sequence off(String channel) {
    return write(channel, 0, 0);
  }

  /** Adds any output at the cursor, which stays. */
  public Sequence write(String channel, int address, long data) {
    outputs.add(new Output(config.channel(channel).name(), cursor, address, data));
    return this;
  }

  /** Adds a rising edge at the cursor and a falling edge later, and moves the cursor to that. */
  public Sequence pulse(String channel, long length) {
    long end = after("a pulse", length, 0);
    on(channel);
    outputs.add(Output.off(channel, end));
    return endAt(end);
  }

  /**
   * Starts each call that the block makes on this sequence at the present cursor, and then moves
   * the cursor to the latest of their ends. Group calls with {@link #sequential}. Outputs stay in
   * the order written, not in time order.
   */
  public Sequence parallel(Runnable block) {
    return run(block, cursor);
  }

  /** Starts each call that the block makes where the one before has ended, as at the top level. */
  public Sequence sequential(Runnable block) {
    return run(block, SEQUENTIAL);
  }

  /** Where the next output would go. */
  public long cursor() {
    return cursor;
  }

  /** A copy of the outputs so far, in the order to submit them. */
  public List<Output> outputs() {
    return List.copyOf(outputs);
  }

  @Override
  public String toString() {
    return "Sequence[" + outputs.size() + " outputs, cursor at " + cursor + "]";
  }

  private Sequence run(Runnable block, long innerEnd) {
    requireNonNull(block, "block is null");
    long start = cursor;
    long outerEnd = parallelEnd;
    int before = outputs.size();
    long end;
    parallelEnd = innerEnd;
    try {
      block.run();
      end = Math.max(cursor, parallelEnd);
    } catch (RuntimeException | Error e) {
      outputs.subList(before, outputs.size()).clear();
      throw e;
    } finally {
      cursor = start;
      parallelEnd = outerEnd;
    }
    return endAt(end);
  }

  private long after(String what, long units, long least) {
    long most = Output.MAX_TIMESTAMP - cursor;
    return cursor
        + (units >= least && units <= most
            ? units
            : Bounds.require(what + " from timestamp " + cursor, units, least, most));
  }

  private Sequence endAt(long end) {
    if (parallelEnd == SEQUENTIAL) {
      cursor = end;
    } else {
      parallelEnd = Math.max(parallelEnd, end);
    }
    return this;
  }
}
