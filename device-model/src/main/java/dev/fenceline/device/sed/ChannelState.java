package dev.fenceline.device.sed;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A channel at firing time: the outputs that have reached it in this cycle, and whether it is busy.
 */
final class ChannelState {
  final Channel channel;

  // These belong to the cycle that is firing.
  private long cycle = Long.MIN_VALUE;
  private @Nullable Slot first;
  private @Nullable Slot last;

  /** An output that could not replace the first one, so that all of this cycle's collide. */
  private @Nullable Slot odd;

  private long freeAt = Long.MIN_VALUE;
  private @Nullable Output busyWith;

  ChannelState(Channel channel) {
    this.channel = channel;
  }

  /** Call this for all outputs of a cycle, in the order submitted, before any is resolved. */
  void meet(Slot slot) {
    if (slot.cycle != cycle) {
      cycle = slot.cycle;
      first = slot;
      odd = null;
    } else if (!mayReplaceFirst(slot)) {
      odd = slot;
    }
    last = slot;
  }

  /** Unlike the gateware's merge network, this never misses a collision among three or more. */
  void resolve(Slot slot, Reporter reporter) {
    Slot winner = requireNonNull(last);
    long time = channel.timeOf(slot.output());
    if (odd != null) {
      Slot other = slot == first || mayReplaceFirst(slot) ? odd : requireNonNull(first);
      reporter.dropped(slot, SedFault.Kind.COLLISION, other.output());
    } else if (time < freeAt) {
      reporter.dropped(slot, SedFault.Kind.BUSY, busyWith);
    } else if (slot != winner) {
      reporter.replaced(slot, winner.output());
    } else {
      if (channel.busyTime() > 0) {
        freeAt = time + channel.busyTime();
        busyWith = slot.output();
      }
      reporter.fired(slot, time);
    }
  }

  private boolean mayReplaceFirst(Slot slot) {
    Output earlier = requireNonNull(first).output();
    Output later = slot.output();
    return channel.allowsReplacement()
        && earlier.timestamp() == later.timestamp()
        && earlier.address() == later.address();
  }
}
