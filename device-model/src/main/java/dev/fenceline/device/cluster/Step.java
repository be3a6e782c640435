package dev.fenceline.device.cluster;

import java.util.List;

/**
 * The protocol, in order, with each step cut into parts that touch shared memory once. {@link
 * MemberState#advance} says what they do.
 */
enum Step {
  LOAD(1, "load the counter"),
  ARRIVE_BEFORE(2, "arrive at the local barrier"),
  WAIT_BEFORE(2, "wait at the local barrier"),
  SIGNAL(3, "arrive on another group's slot"),
  WAIT_FOR_SLOT(4, "wait for the slot"),
  STORE(5, "store the next counter"),
  ARRIVE_AFTER(6, "arrive at the local barrier again"),
  WAIT_AFTER(6, "wait at the local barrier again");

  static final List<Step> PROTOCOL = List.of(values());

  private final int number;
  private final String action;

  Step(int number, String action) {
    this.number = number;
    this.action = action;
  }

  boolean isWait() {
    return this == WAIT_BEFORE || this == WAIT_FOR_SLOT || this == WAIT_AFTER;
  }

  /** A lone group has no slot to pick, so one local barrier is all that it needs. */
  boolean isTakenBy(boolean leader, Shape shape) {
    boolean hasOtherGroups = shape.groups() > 1;
    return switch (this) {
      case LOAD, WAIT_FOR_SLOT -> hasOtherGroups;
      case SIGNAL, STORE -> hasOtherGroups && leader;
      case ARRIVE_BEFORE, WAIT_BEFORE -> !hasOtherGroups || shape.members() > 1;
      case ARRIVE_AFTER, WAIT_AFTER -> hasOtherGroups && shape.members() > 1;
    };
  }

  @Override
  public String toString() {
    return "step " + number + " (" + action + ")";
  }
}
