package dev.fenceline.device.cluster;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** All that changes in a cluster, a byte a value, so that a search can leave a state and return. */
final class Snapshot {
  private static final int A_MEMBER = 5;
  private static final int A_GROUP = 4;

  private final byte[] values;
  private final int hash;

  Snapshot(Cluster cluster) {
    ByteBuffer out =
        ByteBuffer.allocate(
            A_MEMBER * cluster.memberStates.size() + A_GROUP * cluster.groups.size());
    for (MemberState memberState : cluster.memberStates) {
      out.put((byte) memberState.round)
          .put((byte) memberState.index)
          .put((byte) memberState.generation);
      out.put((byte) memberState.localParity).put((byte) memberState.signalled);
    }
    for (Group group : cluster.groups) {
      out.put(pack(group.counter.getPlain()));
      for (Phase phase : group.phases()) {
        out.put(pack(phase.words[phase.index]));
      }
    }
    values = out.array();
    CRC32C checksum = new CRC32C(); // Arrays.hashCode collides on values as small as these.
    checksum.update(values);
    hash = (int) checksum.getValue();
  }

  void restore(Cluster cluster) {
    int at = 0;
    for (MemberState memberState : cluster.memberStates) {
      memberState.round = values[at++];
      memberState.index = values[at++];
      memberState.generation = values[at++];
      memberState.localParity = values[at++];
      memberState.signalled = values[at++];
    }
    for (Group group : cluster.groups) {
      group.counter.setPlain(unpack(values[at++]));
      for (Phase phase : group.phases()) {
        phase.words[phase.index] = unpack(values[at++]);
      }
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Snapshot that && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** A word is always near 0 or near half its range: the low bit says which. */
  private static byte pack(long word) {
    long offset = (byte) word;
    byte packed = (byte) (offset << 1 | (word - offset) >>> 63);
    if (unpack(packed) != word) {
      throw new IllegalStateException("a snapshot cannot hold " + word + ": explore fewer rounds");
    }
    return packed;
  }

  private static long unpack(byte packed) {
    return ((long) packed << 63) + (packed >> 1);
  }
}
