package dev.fenceline.device.cluster;

import static java.util.Objects.requireNonNull;

import java.util.List;

/** The members of a launch that share a kernel and a barrier. */
record Partition(Shape shape, Kernel kernel) {
  Partition {
    requireNonNull(kernel, "kernel is null");
  }

  static int sizeOf(List<Partition> partitions) {
    return partitions.stream().mapToInt(partition -> partition.shape.size()).sum();
  }
}
