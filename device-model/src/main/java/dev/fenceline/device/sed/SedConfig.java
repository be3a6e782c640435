package dev.fenceline.device.sed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.clock.ModelClock;
import dev.fenceline.queues.Bounds;
import dev.fenceline.queues.Text;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The channels and options of a dispatcher. Immutable. The defaults are the gateware's: 8 lanes of
 * 128, the next-lane arbiter, and no spreading.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class SedConfig {
  static final int MOST_LANES = 1024;
  static final int MOST_SLOTS = 1 << 22;
  private static final int MOST_LEAD = 1 << 20;
  private static final int NAMES_SHOWN = 8;

  private final Map<String, Channel> channels;
  private final int lanes;
  private final int depth;
  private final Arbiter arbiter;
  private final int watermark;
  private final int lead;
  private final long slackWarning;
  private final ModelClock clock;

  private SedConfig(
      Map<String, Channel> channels,
      int lanes,
      int depth,
      Arbiter arbiter,
      int watermark,
      int lead,
      long slackWarning,
      ModelClock clock) {
    Bounds.require("the number of lanes", lanes, 1, MOST_LANES);
    Bounds.require("the depth of " + lanes + " lanes", depth, 1, MOST_SLOTS / lanes);
    Bounds.require("the high watermark of lanes " + depth + " deep", watermark, 0, depth);
    Bounds.require("the lead", lead, 0, MOST_LEAD);
    Bounds.require("the slack warning", slackWarning, 0, Output.MAX_TIMESTAMP);
    this.channels = channels;
    this.lanes = lanes;
    this.depth = depth;
    this.arbiter = requireNonNull(arbiter, "arbiter is null");
    this.watermark = watermark;
    this.lead = lead;
    this.slackWarning = slackWarning;
    this.clock = requireNonNull(clock, "clock is null");
  }

  /**
   * A dispatcher with plain channels of these names.
   *
   * @param channels the output lines
   * @return the configuration
   * @throws IllegalArgumentException if there is no channel, or a name is given twice
   */
  public static SedConfig of(String... channels) {
    return of(Stream.of(channels).map(Channel::named).toList());
  }

  /**
   * A dispatcher with these channels: at least one, and no name twice.
   *
   * @param channels the output lines
   * @return the configuration
   * @throws IllegalArgumentException if there is no channel, or a name is given twice
   */
  public static SedConfig of(Collection<Channel> channels) {
    Map<String, Channel> byName = new LinkedHashMap<>();
    for (Channel channel : channels) {
      if (byName.put(channel.name(), channel) != null) {
        throw new IllegalArgumentException(channel + " is given twice: rename one");
      }
    }
    Bounds.require("the number of channels", byName.size(), 1, Integer.MAX_VALUE);
    return new SedConfig(byName, 8, 128, Arbiter.nextLane(), 0, 0, 0, ModelClock.exact());
  }

  /**
   * Sets the number of lanes, from 1 to 1,024. Unlike the gateware's, it need not be a power of
   * two.
   *
   * @param count the number of lanes
   * @return a changed copy
   * @throws IllegalArgumentException if that is out of range
   */
  public SedConfig withLanes(int count) {
    return new SedConfig(channels, count, depth, arbiter, watermark, lead, slackWarning, clock);
  }

  /**
   * How many outputs a lane holds: at least one, and at most 2^22 in all lanes together.
   *
   * @param outputs the depth of a lane
   * @return a changed copy
   * @throws IllegalArgumentException if that is out of range
   */
  public SedConfig withDepth(int outputs) {
    return new SedConfig(channels, lanes, outputs, arbiter, watermark, lead, slackWarning, clock);
  }

  /**
   * What chooses each output's lane.
   *
   * @param chooser the arbiter
   * @return a changed copy
   */
  public SedConfig withArbiter(Arbiter chooser) {
    return new SedConfig(channels, lanes, depth, chooser, watermark, lead, slackWarning, clock);
  }

  /**
   * Once the current lane has held this many outputs, the next goes to another. From 1 to the
   * depth, so set that first, or 0 for no spreading.
   *
   * @param highWatermark a number of outputs
   * @return a changed copy
   * @throws IllegalArgumentException if that is out of range
   */
  public SedConfig withSpreadingAt(int highWatermark) {
    return new SedConfig(channels, lanes, depth, arbiter, highWatermark, lead, slackWarning, clock);
  }

  /**
   * An output underflows unless its coarse cycle is more than this many ahead of the clock's. From
   * 0, the default, to 2^20.
   *
   * @param cycles the lead
   * @return a changed copy
   * @throws IllegalArgumentException if that is out of range
   */
  public SedConfig withLead(int cycles) {
    return new SedConfig(channels, lanes, depth, arbiter, watermark, cycles, slackWarning, clock);
  }

  /**
   * Warns of each output submitted with less slack than this. The default is 0, for no warnings.
   *
   * @param units a time in machine units
   * @return a changed copy
   * @throws IllegalArgumentException if that is out of range
   */
  public SedConfig withSlackWarning(long units) {
    return new SedConfig(channels, lanes, depth, arbiter, watermark, lead, units, clock);
  }

  /**
   * How a device's timed events differ from its machine time, with a unit counted as a nanosecond.
   * Outputs are not affected.
   *
   * @param model its offset, drift and tick
   * @return a changed copy
   */
  public SedConfig withClock(ModelClock model) {
    return new SedConfig(channels, lanes, depth, arbiter, watermark, lead, slackWarning, model);
  }

  /** {@return the channels, in the order given} */
  public List<Channel> channels() {
    return List.copyOf(channels.values());
  }

  /** {@return the number of lanes} */
  public int lanes() {
    return lanes;
  }

  /** {@return how many outputs a lane holds} */
  public int depth() {
    return depth;
  }

  /** {@return what chooses each output's lane} */
  public Arbiter arbiter() {
    return arbiter;
  }

  /**
   * {@return when an output leaves the dispatcher: its timestamp, with its channel's compensation}
   *
   * @param output the output concerned
   * @throws IllegalArgumentException if the channel is unknown
   */
  public long timeOf(Output output) {
    return channel(output.channel()).timeOf(output);
  }

  @Override
  public String toString() {
    return lanes
        + " lanes of "
        + depth
        + ", "
        + arbiter
        + (watermark == 0 ? "" : ", spreading at " + watermark)
        + (lead == 0 ? "" : ", lead " + lead);
  }

  Channel channel(String name) {
    Channel channel = channels.get(requireNonNull(name, "channel is null"));
    if (channel == null) {
      throw unknown(name);
    }
    return channel;
  }

  IllegalArgumentException unknown(String name) {
    return new IllegalArgumentException(
        "there is no channel %s: add it to the SedConfig, or use one of %s"
            .formatted(
                Text.quote(name),
                Text.list(channels.keySet().stream().map(Text::quote).toList(), NAMES_SHOWN)));
  }

  /** What a timed event shows at a machine time. */
  long readingAt(long time) {
    return clock.read(time, 0);
  }

  ModelClock clock() {
    return clock;
  }

  int watermark() {
    return watermark;
  }

  long slackWarning() {
    return slackWarning;
  }

  /** An output of this cycle underflows if it is submitted at this time or later. */
  long deadlineOf(long cycle) {
    return Time.startOf(cycle - lead);
  }
}
