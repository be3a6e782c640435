package dev.fenceline.executor.monitor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.CompoundStep;
import dev.fenceline.executor.core.Directives.Placed;
import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.event.Role;
import dev.fenceline.queues.Text;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A look at one part of a {@link CompoundStep}. Each part has a whole deadline to itself, and its
 * stall is put down to the step's slot.
 */
final class PartSurvey {
  private static final int MOST_SHOWN = 16;

  private PartSurvey() {}

  /**
   * The parts that are under way, and do not only wait their turn. Null unless the queue's first
   * unsettled slot is such a step.
   */
  static @Nullable List<Suspect> suspectsIn(
      Monitored queue, Function<Monitored, DeviceSurvey> deviceOf) {
    long slot = queue.settled();
    Placed first = queue.firstDirective();
    if (first == null
        || first.position() != slot
        || !(first.directive() instanceof CompoundStep<?> step)) {
      return null;
    }
    return step.runningParts().stream()
        .flatMap(part -> Stream.ofNullable(suspect(queue, slot, part, deviceOf)))
        .toList();
  }

  /** For a dump. The device's commands are known only if there is a watchdog. */
  static Stream<String> describeRunning(
      Monitored queue, Function<Monitored, DeviceSurvey> deviceOf) {
    return Stream.ofNullable(suspectsIn(queue, deviceOf))
        .flatMap(List::stream)
        .flatMap(suspect -> Stream.ofNullable(suspect.diagnosis().get()))
        .filter(stall -> stall.kind() != Stall.Kind.DEVICE_NOT_CONSUMING)
        .limit(MOST_SHOWN)
        .map(stall -> "position " + stall.position() + ": " + stall.detail());
  }

  private static @Nullable Suspect suspect(
      Monitored queue,
      long slot,
      CompoundStep.Part part,
      Function<Monitored, DeviceSurvey> deviceOf) {
    Monitored child = part.child();
    if (child == null) {
      Role role = requireNonNull(part.callback());
      return new Suspect(queue, slot, role, () -> longCallback(slot, part, role.runner()));
    }
    Suspect inChild =
        child.settled() >= child.acceptedTail()
            ? null
            : deviceOf.apply(child).suspect(child, child.settled());
    return inChild == null
        ? null
        : new Suspect(
            queue, slot, inChild.key(), () -> moveTo(slot, part, inChild.diagnosis().get()));
  }

  private static Stall longCallback(long slot, CompoundStep.Part part, @Nullable Thread runner) {
    String state = runner == null ? "has not begun" : "is running on thread " + Text.of(runner);
    return new Stall(
        Stall.Kind.LONG_CALLBACK,
        slot,
        "at %s, the callback %s".formatted(part.names().apply(0), state),
        Stall.stackOf(runner));
  }

  private static @Nullable Stall moveTo(long slot, CompoundStep.Part part, @Nullable Stall stall) {
    return stall == null
        ? null
        : new Stall(
            stall.kind(),
            slot,
            "at %s, %s".formatted(part.names().apply(stall.position()), stall.detail()),
            stall.stack());
  }
}
