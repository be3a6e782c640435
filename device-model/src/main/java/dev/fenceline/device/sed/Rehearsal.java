package dev.fenceline.device.sed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Bounds;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/**
 * Runs a sequence on a {@link Sed} of its own, with a modelled submitter. The <em>starting
 * slack</em> is the slack of the first output as the submitter sets to work. Immutable.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class Rehearsal {
  private static final int MOST_TRIALS = 1_000_000;

  private final SedConfig config;
  private final List<Output> outputs;
  private final long[] deadlines;

  private Rehearsal(SedConfig config, List<Output> outputs) {
    this.config = config;
    this.outputs = outputs;
    this.deadlines =
        outputs.stream()
            .mapToLong(config::timeOf)
            .map(Time::cycleOf)
            .map(config::deadlineOf)
            .toArray();
  }

  /**
   * Takes outputs in the order submitted.
   *
   * @param config the dispatcher's channels and options
   * @param outputs the program, in the order submitted
   * @return the rehearsal
   * @throws IllegalArgumentException if an output's channel is unknown
   */
  public static Rehearsal of(SedConfig config, List<Output> outputs) {
    return new Rehearsal(requireNonNull(config, "config is null"), List.copyOf(outputs));
  }

  /**
   * Runs with a submitter that takes no time and starts early enough, before time 0 if need be.
   * Only a full lane can make it late.
   *
   * @return what became of each output
   */
  public Recording run() {
    Jitter instant = Jitter.steady(0);
    return record(instant, slackWithEndlessLanes(instant));
  }

  /**
   * Runs to the end. The starting slack is from 0 to 2^60.
   *
   * @param jitter how long each submission takes
   * @param startingSlack in machine units
   * @return what became of each output
   * @throws IllegalArgumentException if the slack is out of range
   */
  public Recording run(Jitter jitter, long startingSlack) {
    return record(
        jitter, Bounds.require("the starting slack", startingSlack, 0, Output.MAX_TIMESTAMP));
  }

  /**
   * {@return the least starting slack with which nothing underflows} It is empty if full lanes make
   * outputs late even then: they cap the slack, so the cure is deeper lanes, spreading or a slower
   * sequence.
   *
   * <p>With spreading, or an arbiter that reads credits, the lanes chosen depend on the timing.
   * More slack may then do worse, or help where this is empty, and it changes the sequence errors:
   * look at {@link #run(Jitter, long)} with the slack that you mean to use.
   *
   * @param jitter how long each submission takes
   */
  public OptionalLong slackNeeded(Jitter jitter) {
    long needed = slackWithEndlessLanes(jitter);
    return isEnough(jitter, needed) ? OptionalLong.of(needed) : OptionalLong.empty();
  }

  /**
   * {@return the least starting slack that is enough in some share of many runs} With a long tail,
   * one run says little. The runs take the jitter's seed and those after it, and are played again
   * with the answer.
   *
   * @param jitter how long each submission takes
   * @param trials from 1 to 1,000,000
   * @param share from 0 to 1, such as 0.99
   * @throws IllegalArgumentException if a number is out of range
   */
  public OptionalLong slackNeeded(Jitter jitter, int trials, double share) {
    Bounds.require("the number of trials", trials, 1, MOST_TRIALS);
    Bounds.require("the share of trials", share, 0, 1);
    long[] needs =
        IntStream.range(0, trials)
            .mapToLong(trial -> slackNeeded(jitter.trial(trial)).orElse(Time.NEVER))
            .sorted()
            .toArray();
    int enough = 1;
    while ((double) enough / trials < share) {
      enough++;
    }
    long needed = needs[enough - 1];
    long inTime =
        IntStream.range(0, trials).filter(trial -> isEnough(jitter.trial(trial), needed)).count();
    return inTime >= enough ? OptionalLong.of(needed) : OptionalLong.empty();
  }

  @Override
  public String toString() {
    return "Rehearsal[" + outputs.size() + " outputs]";
  }

  private boolean isEnough(Jitter jitter, long startingSlack) {
    return startingSlack <= Output.MAX_TIMESTAMP
        && play(jitter, startingSlack, fault -> {}).min() > 0;
  }

  /** This is a lower bound, since waiting for a lane only makes the submitter later. */
  private long slackWithEndlessLanes(Jitter jitter) {
    LongSupplier costs = requireNonNull(jitter, "jitter is null").costs();
    long elapsed = 0;
    long needed = 0;
    for (long deadline : deadlines) {
      elapsed = later(elapsed, costs);
      needed = Math.max(needed, elapsed - (deadline - deadlines[0]) + 1);
    }
    return needed;
  }

  private Recording record(Jitter jitter, long startingSlack) {
    Recording recording = Recording.of(config);
    play(requireNonNull(jitter, "jitter is null"), startingSlack, recording);
    return recording;
  }

  private Slack play(Jitter jitter, long startingSlack, SedListener listener) {
    Sed sed = new Sed(config, listener, outputs.isEmpty() ? 0 : deadlines[0] - startingSlack);
    LongSupplier costs = jitter.costs();
    for (Output output : outputs) {
      sed.advanceTo(later(sed.now(), costs));
      sed.submit(output);
    }
    sed.runToEnd();
    return sed.slack();
  }

  private static long later(long time, LongSupplier costs) {
    return Math.min(time + costs.getAsLong(), Time.CLOCK_LIMIT);
  }
}
