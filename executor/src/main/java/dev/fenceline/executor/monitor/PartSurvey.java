package dev.fenceline.executor.monitor;

import static java.util.Objects.requireNonNull;

/**
 * A look at one part of a {@link CompoundStep}. Each part has a whole deadline to itself, and its
 * stall is put down to the step's slot.
 */
final class PartSurvey {
  private PartSurvey() {}

  /** Null if the part only waits its turn. */
  static @Nullable Suspect suspect(
      Monitored queue, long slot, CompoundStep.Part part, Function<Monitored, DeviceSurvey> deviceOf) {
    Monitored child = part.child();
    if (child == null) {
      Role role = requireNonNull(part.callback());
      return new Suspect(queue, slot, role, () -> longCallback(slot, part, role.runner()));
    }
    Suspect inChild =
        child.isComplete() ? null : deviceOf.apply(child).suspect(child, child.settled());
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
