package dev.fenceline.executor.monitor;

import dev.fenceline.executor.core.Directives.Placed;
import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.core.PendingBatches;
import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.core.QueuePoint;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.core.Wait;
import dev.fenceline.executor.failure.EnqueueSite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The state of an executor's queues, as text for people. It stops none of them. */
public final class Dump {
  private static final int DIRECTIVES_SHOWN = 8;

  private Dump() {}

  /**
   * Makes the text.
   *
   * @param others the lines for work that is in no queue
   * @param all the queues, and that other work
   */
  public static String of(
      String heading,
      List<? extends QueueControl<?>> queues,
      List<String> others,
      List<Monitored> all,
      boolean inOrder) {
    List<String> lines = new ArrayList<>();
    lines.add("%s, %d unfinished queues".formatted(heading, queues.size()));
    Map<List<PendingBatches>, DeviceSurvey> devices = new HashMap<>();
    Function<Monitored, DeviceSurvey> deviceOf =
        queue ->
            devices.computeIfAbsent(queue.pendingBatches(), key -> new DeviceSurvey(key, inOrder));
    for (QueueControl<?> queue : queues) {
      lines.add(summary(queue.state));
      Stream.of(
              Stream.ofNullable(deviceOf.apply(queue).describeRunning(queue)),
              PartSurvey.describeRunning(queue, deviceOf),
              details(queue.state))
          .flatMap(each -> each)
          .forEach(line -> lines.add("  " + line));
    }
    lines.addAll(others);
    new WaitGraph()
        .cyclesFrom(all)
        .forEach(cycle -> lines.add("cycle: " + HoldSurvey.describe(cycle)));
    return String.join("\n", lines);
  }

  private static String summary(QueueState<?> queue) {
    long settled = queue.progress.settled.get();
    long submitted = Math.max(settled, queue.submitted());
    long tail = queue.acceptedTail();
    String traits =
        Stream.concat(
                queue.settings.modes().stream()
                    .sorted()
                    .map(mode -> mode.name().toLowerCase(Locale.ROOT).replace('_', ' ')),
                Stream.concat(
                    Stream.of("closed").filter(closed -> !queue.closing.isOpen()),
                    Stream.of("paused for the continuations of earlier futures")
                        .filter(paused -> queue.isFarBehindWithFutures())))
            .map(trait -> ", " + trait)
            .collect(Collectors.joining());
    String progress =
        settled == tail
            ? "idle at position " + tail
            : "at position %d, with %d on the device and %d queued"
                .formatted(settled, submitted - settled, tail - submitted);
    return "%s on %s%s: %s".formatted(queue, queue.placement, traits, progress);
  }

  private static Stream<String> details(QueueState<?> queue) {
    Stream<String> failure =
        Stream.ofNullable(queue.epochs.latest().epoch.failure())
            .map(first -> "failed: " + first.describe(queue.name));
    long tail = queue.acceptedTail();
    List<String> directives =
        Stream.concat(Stream.ofNullable(queue.deviceWait), queue.directives.pending())
            .takeWhile(placed -> placed.position() < tail)
            .limit(DIRECTIVES_SHOWN + 1)
            .map(
                placed ->
                    "position %d: %s%s%s"
                        .formatted(
                            placed.position(),
                            placed.directive(),
                            otherDevice(queue, placed),
                            EnqueueSite.describe(queue.sites.at(placed.position()))))
            .collect(Collectors.toCollection(ArrayList::new));
    if (directives.size() > DIRECTIVES_SHOWN) {
      directives.set(DIRECTIVES_SHOWN, "and more");
    }
    return Stream.concat(failure, directives.stream());
  }

  /** A queue's name alone would send the reader looking for it in this executor. */
  private static String otherDevice(QueueState<?> queue, Placed placed) {
    return placed.directive() instanceof Wait wait
            && wait.source() instanceof QueuePoint source
            && !source.queue.placement.sharesDeviceWith(queue.placement)
        ? ", on another executor's " + source.queue.placement.device()
        : "";
  }
}
