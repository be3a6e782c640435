package dev.fenceline.device.sed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Labelled;
import dev.fenceline.queues.Bounds;
import dev.fenceline.queues.Text;
import java.io.Serializable;

/**
 * A write to a channel at a given time: the command of a {@link SedDevice}.
 *
 * <p>Any thread may call any method, and none blocks.
 *
 * @param channel the channel's name
 * @param timestamp in machine units, from 0 to {@link #MAX_TIMESTAMP}
 * @param address the register of the channel that is written, 0 or more
 * @param data what is written
 * @serial exclude
 */
@SuppressWarnings("InvalidBlockTag") // Without @serial, JDK 17's doclint wants field comments.
public record Output(String channel, long timestamp, int address, long data)
    implements Labelled, Serializable {
  /** 2^60, which is 36 years if a machine unit is a nanosecond. */
  public static final long MAX_TIMESTAMP = 1L << 60;

  /**
   * Refuses a timestamp or an address that is out of range.
   *
   * @param channel the channel's name
   * @param timestamp in machine units, from 0 to {@link Output#MAX_TIMESTAMP}
   * @param address the channel's register, 0 or more
   * @param data what is written
   * @throws IllegalArgumentException if it refuses them
   */
  public Output {
    requireNonNull(channel, "channel is null");
    Bounds.require("a timestamp", timestamp, 0, MAX_TIMESTAMP);
    Bounds.require("an address", address, 0, Integer.MAX_VALUE);
  }

  /**
   * A rising edge: 1, written to address 0.
   *
   * @param channel the channel's name
   * @param timestamp in machine units, from 0 to {@link Output#MAX_TIMESTAMP}
   * @return the output
   * @throws IllegalArgumentException if the timestamp is out of range
   */
  public static Output on(String channel, long timestamp) {
    return new Output(channel, timestamp, 0, 1);
  }

  /**
   * A falling edge: 0, written to address 0.
   *
   * @param channel the channel's name
   * @param timestamp in machine units, from 0 to {@link Output#MAX_TIMESTAMP}
   * @return the output
   * @throws IllegalArgumentException if the timestamp is out of range
   */
  public static Output off(String channel, long timestamp) {
    return new Output(channel, timestamp, 0, 0);
  }

  /** The channel's name. */
  @Override
  public String label() {
    return channel;
  }

  @Override
  public String toString() {
    return Text.quote(channel)
        + (address == 0 ? "" : "[" + address + "]")
        + " = "
        + data
        + " at "
        + timestamp;
  }
}
