package dev.fenceline.device.sed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Bounds;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Builds a program of outputs along a time cursor, which starts at 0. For one thread at a time. A
 * call that throws leaves the sequence as it was.
 *
 * <pre>{@code
 * Sequence s = Sequence.of(config).at(125_000);
 * s.parallel(
 *     () -> s.pulse("shutter", 100_000),
 *     () -> s.pulse("probe", 1_000).delay(500).pulse("camera", 16));
 * s.outputs().forEach(queue::enqueue);
 * }</pre>
 *
 * <p>No method blocks.
 */
public final class Sequence {
  private final SedConfig config;
  private final List<Output> outputs = new ArrayList<>();
  private long cursor;

  private Sequence(SedConfig config) {
    this.config = config;
  }

  /**
   * Begins an empty sequence for the channels of a dispatcher.
   *
   * @param config the dispatcher's channels and options
   * @return the sequence
   */
  public static Sequence of(SedConfig config) {
    return new Sequence(requireNonNull(config, "config is null"));
  }

  /**
   * Sets the cursor.
   *
   * @param timestamp in machine units, from 0 to {@link Output#MAX_TIMESTAMP}
   * @return this sequence
   * @throws IllegalArgumentException if that is out of range
   */
  public Sequence at(long timestamp) {
    cursor = Bounds.require("a timestamp", timestamp, 0, Output.MAX_TIMESTAMP);
    return this;
  }

  /**
   * Moves the cursor on, or back if the time is negative.
   *
   * @param units a time in machine units
   * @return this sequence
   * @throws IllegalArgumentException if the cursor would leave the range of timestamps
   */
  public Sequence delay(long units) {
    return at(after("a delay", units, -cursor));
  }

  /**
   * Adds a rising edge at the cursor, which stays.
   *
   * @param channel the channel's name
   * @return this sequence
   * @throws IllegalArgumentException if the channel is unknown
   */
  public Sequence on(String channel) {
    return write(channel, 0, 1);
  }

  /**
   * Adds a falling edge at the cursor, which stays.
   *
   * @param channel the channel's name
   * @return this sequence
   * @throws IllegalArgumentException if the channel is unknown
   */
  public Sequence off(String channel) {
    return write(channel, 0, 0);
  }

  /**
   * Adds any output at the cursor, which stays.
   *
   * @param channel the channel's name
   * @param address the channel's register, 0 or more
   * @param data what is written
   * @return this sequence
   * @throws IllegalArgumentException if the channel is unknown, or the address negative
   */
  public Sequence write(String channel, int address, long data) {
    outputs.add(new Output(config.channel(channel).name(), cursor, address, data));
    return this;
  }

  /**
   * Adds a rising edge at the cursor and a falling edge later, and moves the cursor to that.
   *
   * @param channel the channel's name
   * @param length in machine units
   * @return this sequence
   * @throws IllegalArgumentException if the channel is unknown, or the length negative or too great
   */
  public Sequence pulse(String channel, long length) {
    long end = after("a pulse", length, 0);
    return on(channel).at(end).off(channel);
  }

  /**
   * Starts each block at the present cursor, and then moves the cursor on to the latest of their
   * ends. Within a block, calls follow each other. Outputs stay in the order written, not in time
   * order.
   *
   * @param first a block of calls to this sequence
   * @param second another
   * @param more any others
   * @return this sequence
   */
  public Sequence parallel(Runnable first, Runnable second, Runnable... more) {
    return parallel(Stream.concat(Stream.of(first, second), Stream.of(more)).toList());
  }

  /**
   * Like {@link #parallel(Runnable, Runnable, Runnable...)}, for any number of blocks.
   *
   * @param blocks each makes calls to this sequence
   * @return this sequence
   */
  public Sequence parallel(List<? extends Runnable> blocks) {
    long start = cursor;
    return allOrNothing(
        () -> {
          long end = start;
          for (Runnable block : blocks) {
            cursor = start;
            block.run();
            end = Math.max(end, cursor);
          }
          cursor = end;
        });
  }

  /**
   * Starts each block where the one before has ended.
   *
   * @param blocks each makes calls to this sequence
   * @return this sequence
   */
  public Sequence sequential(Runnable... blocks) {
    return allOrNothing(() -> Stream.of(blocks).forEach(Runnable::run));
  }

  /**
   * Runs a block some number of times, each where the one before has ended.
   *
   * @param times 0 or more
   * @param block makes calls to this sequence
   * @return this sequence
   * @throws IllegalArgumentException if the number is negative
   */
  public Sequence repeat(int times, Runnable block) {
    Bounds.require("the number of repeats", times, 0, Integer.MAX_VALUE);
    return allOrNothing(() -> IntStream.range(0, times).forEach(time -> block.run()));
  }

  /** {@return where the next output would go} */
  public long cursor() {
    return cursor;
  }

  /** {@return a copy of the outputs so far, in the order to submit them} */
  public List<Output> outputs() {
    return List.copyOf(outputs);
  }

  @Override
  public String toString() {
    return "Sequence[" + outputs.size() + " outputs, cursor at " + cursor + "]";
  }

  private Sequence allOrNothing(Runnable work) {
    long start = cursor;
    int before = outputs.size();
    try {
      work.run();
      return this;
    } catch (RuntimeException | Error e) {
      outputs.subList(before, outputs.size()).clear();
      cursor = start;
      throw e;
    }
  }

  private long after(String what, long units, long least) {
    return cursor
        + Bounds.require(
            what + " from timestamp " + cursor, units, least, Output.MAX_TIMESTAMP - cursor);
  }
}
