package dev.fenceline.device.sed;

import java.util.PriorityQueue;
import java.util.stream.IntStream;

/** All the lanes of a dispatcher, with their outputs, and which is due next. */
final class LaneBank {
  final Lanes lanes;
  private final Fifo[] fifos;

  /** The lanes that are not empty. This has room for all lanes, and so never grows. */
  private final PriorityQueue<Fifo> waiting;

  private long placements;
  private int pending;

  LaneBank(SedConfig config) {
    lanes = new Lanes(config.arbiter(), config.lanes(), config.depth(), config.watermark());
    fifos =
        IntStream.range(0, config.lanes())
            .mapToObj(lane -> new Fifo(lane, config.depth()))
            .toArray(Fifo[]::new);
    waiting = new PriorityQueue<>(config.lanes());
  }

  int pending() {
    return pending;
  }

  /** Call this only while some output is pending. */
  long nextCycle() {
    return waiting.element().first().cycle;
  }

  /**
   * The output that blocks a lane is still in it. Had it fired, the blocked one would have
   * underflowed.
   */
  Output lastIn(int lane) {
    return fifos[lane].last().output();
  }

  /** The lane must have a credit, and must end before this cycle. Returns the slot to fill. */
  Slot place(int lane, long cycle) {
    lanes.append(lane, cycle);
    lanes.spend(lane);
    Fifo fifo = fifos[lane];
    boolean wasEmpty = fifo.isEmpty();
    Slot slot = fifo.addLast();
    slot.cycle = cycle;
    slot.serial = placements++;
    pending++;
    if (wasEmpty) {
      waiting.add(fifo);
    }
    return slot;
  }

  /** The earliest output, and of those in one cycle the first submitted. */
  Slot removeNext() {
    Fifo fifo = waiting.remove();
    Slot slot = fifo.removeFirst();
    lanes.refund(fifo.lane);
    pending--;
    if (!fifo.isEmpty()) {
      waiting.add(fifo);
    }
    return slot;
  }
}
