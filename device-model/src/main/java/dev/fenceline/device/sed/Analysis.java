package dev.fenceline.device.sed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds how many lanes a sequence needs, and what it would drop, from the order of its outputs. It
 * assumes that every output is in time and that no lane fills or spreads; a {@link Rehearsal}
 * covers those, and the channels. Immutable.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class Analysis {
  private static final int OUTPUTS_SHOWN = 4;

  private final SedConfig config;
  private final List<Output> outputs;
  private final long[] cycles;
  private final List<Output> forcing;

  private Analysis(SedConfig config, List<Output> outputs) {
    this.config = config;
    this.outputs = outputs;
    this.cycles = outputs.stream().mapToLong(config::timeOf).map(Time::cycleOf).toArray();
    this.forcing =
        IntStream.of(PatienceSort.longestNonIncreasing(cycles)).mapToObj(outputs::get).toList();
  }

  /**
   * Analyses outputs, given in the order submitted, in O(n log n).
   *
   * @param config the dispatcher's channels and options
   * @param outputs the program, in the order submitted
   * @return the analysis
   * @throws IllegalArgumentException if an output's channel is unknown
   */
  public static Analysis of(SedConfig config, List<Output> outputs) {
    return new Analysis(requireNonNull(config, "config is null"), List.copyOf(outputs));
  }

  /**
   * {@return the fewest lanes with which any arbiter places every output} Lowest fit needs no more.
   */
  public int fewestLanes() {
    return forcing.size();
  }

  /**
   * {@return as many outputs as {@link #fewestLanes}, in the order submitted} None is in a later
   * cycle than the one before it, so no two can share a lane.
   */
  public List<Output> forcingOutputs() {
    return forcing;
  }

  /**
   * {@return the sequence errors of an arbiter, on as many lanes as the dispatcher has}
   *
   * @param arbiter the one to try
   */
  public List<SedFault> drops(Arbiter arbiter) {
    return drops(arbiter, config.lanes(), Integer.MAX_VALUE);
  }

  /**
   * {@return the fewest lanes on which an arbiter drops nothing, or empty if 1,024 are not enough}
   * It tries each number in turn, since one lane more can make some arbiters worse, and so may make
   * up to 1,024 passes.
   *
   * @param arbiter the one to try
   */
  public OptionalInt lanesNeeded(Arbiter arbiter) {
    return IntStream.rangeClosed(Math.max(1, fewestLanes()), SedConfig.MOST_LANES)
        .filter(count -> drops(arbiter, count, 1).isEmpty())
        .findFirst();
  }

  /** A report for people, on the dispatcher's own arbiter and the built-in ones. It may change. */
  @Override
  public String toString() {
    Stream<String> heading =
        Stream.of(
            outputs.size() + " outputs need at least " + fewestLanes() + " lanes",
            "  no two of these can share one: " + Text.list(forcing, OUTPUTS_SHOWN));
    Stream<String> arbiters =
        Stream.of(config.arbiter(), Arbiter.nextLane(), Arbiter.neighbours(1), Arbiter.lowestFit())
            .distinct()
            .map(this::describe);
    return Stream.concat(heading, arbiters).collect(Collectors.joining("\n"))
        + (config.watermark() == 0
            ? ""
            : "\nall that is without spreading, which can drop more: rehearse it");
  }

  private String describe(Arbiter arbiter) {
    List<Output> dropped = drops(arbiter).stream().map(SedFault::output).toList();
    return "on "
        + config.lanes()
        + " lanes, "
        + arbiter
        + " drops "
        + (dropped.isEmpty() ? "none" : dropped.size() + ": " + Text.list(dropped, OUTPUTS_SHOWN));
  }

  private List<SedFault> drops(Arbiter arbiter, int laneCount, int most) {
    Lanes lanes =
        new Lanes(requireNonNull(arbiter, "arbiter is null"), laneCount, config.depth(), 0);
    int[] lastIn = new int[laneCount];
    List<SedFault> drops = new ArrayList<>();
    for (int i = 0; i < cycles.length && drops.size() < most; i++) {
      int lane = lanes.choose(cycles[i]);
      if (lanes.isInOrder(lane, cycles[i])) {
        lanes.append(lane, cycles[i]);
        lastIn[lane] = i;
      } else {
        drops.add(SedFault.sequenceError(outputs.get(i), lane, outputs.get(lastIn[lane])));
      }
    }
    return Collections.unmodifiableList(drops);
  }
}
