package dev.fenceline.device.cluster;

import dev.fenceline.queues.Bounds;

/** How many groups a cluster has, and how many members each of them. */
record Shape(int groups, int members) {
  static final int MAX_SIZE = 65_536;

  Shape {
    Bounds.require("the number of groups", groups, 1, MAX_SIZE);
    Bounds.require("the members in each of " + groups + " groups", members, 1, MAX_SIZE / groups);
  }

  int size() {
    return groups * members;
  }

  @Override
  public String toString() {
    return groups + "x" + members;
  }
}
