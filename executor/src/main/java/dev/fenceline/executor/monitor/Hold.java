package dev.fenceline.executor.monitor;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.core.Callback;
import dev.fenceline.executor.core.CompoundStep;
import dev.fenceline.executor.core.Directives.Placed;
import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.core.Wait;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.LinePoint;
import dev.fenceline.executor.event.Role;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A queue whose first unsettled slot is a wait or a callback, as seen at one moment.
 *
 * @param queue the queue
 * @param placed that slot
 * @param obstacles what must happen first: for a callback, what its thread is blocked on, or else
 *     its own end
 */
record Hold(Monitored queue, Placed placed, List<Leaf> obstacles) {
  /** Any thread. Null if the queue is not held, or is moving. */
  static @Nullable Hold of(Monitored queue) {
    long settled = queue.settled();
    Placed first = queue.firstDirective();
    if (first == null || first.position() != settled || settled >= queue.acceptedTail()) {
      return null;
    }
    List<Leaf> obstacles = queue.obstaclesTo(first);
    if (obstacles.isEmpty()) {
      return null;
    }
    if (first.directive() instanceof CompoundStep<?> step) {
      return ofCallbacksIn(step, queue, first, obstacles.get(0));
    }
    Leaf blockedOn =
        first.directive() instanceof Callback callback ? callback.role.blockedOn() : null;
    boolean blocked = blockedOn != null && !blockedOn.isComplete();
    return new Hold(queue, first, blocked ? List.of(requireNonNull(blockedOn)) : obstacles);
  }

  /** Such a step is moving, unless all that is under way of it are callbacks. */
  private static @Nullable Hold ofCallbacksIn(
      CompoundStep<?> step, Monitored queue, Placed placed, Leaf end) {
    Set<Leaf> obstacles = new LinkedHashSet<>();
    for (CompoundStep.Part part : step.runningParts()) {
      Role role = part.callback();
      if (role == null) {
        return null;
      }
      Leaf blockedOn = role.blockedOn();
      obstacles.add(blockedOn != null && !blockedOn.isComplete() ? blockedOn : end);
    }
    return obstacles.isEmpty() ? null : new Hold(queue, placed, List.copyOf(obstacles));
  }

  long position() {
    return placed.position();
  }

  @Nullable Callback callback() {
    return placed.directive() instanceof Callback callback ? callback : null;
  }

  boolean stillHolds() {
    return equals(of(queue));
  }

  /** Whether a stage or a callback is at work, which may end with no queue's help. */
  boolean mayEndByItself() {
    return obstacles.stream()
        .map(Leaf::origin)
        .anyMatch(leaf -> leaf instanceof LinePoint && leaf.coversWork());
  }

  /** The present values of the timelines that it waits for. */
  Stream<Long> timelineValues() {
    return obstacles.stream()
        .map(Leaf::origin)
        .flatMap(
            leaf ->
                leaf instanceof LinePoint point ? Stream.of(point.line().value()) : Stream.empty());
  }

  /** A stage that follows one of our events can still end in another way, such as a timeout. */
  boolean awaitsAStage() {
    return obstacles.stream().anyMatch(leaf -> leaf instanceof LinePoint && leaf.coversWork());
  }

  boolean isWaitOnATimeline() {
    return placed.directive() instanceof Wait
        && obstacles.stream().anyMatch(leaf -> !leaf.coversWork());
  }
}
