package dev.fenceline.jmh.peers;

import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.WaitStrategy;
import com.lmax.disruptor.dsl.Disruptor;
import com.lmax.disruptor.dsl.ProducerType;
import com.lmax.disruptor.util.DaemonThreadFactory;

/** The Disruptor, with its single-producer ring where that is allowed. */
final class DisruptorBackend implements Backend {
  private final Disruptor<Cell> disruptor;
  private final RingBuffer<Cell> ring;
  private final Backoff backoff;

  DisruptorBackend(int producers, int slots, WaitStrategy strategy, Backoff backoff) {
    ProducerType type = producers == 1 ? ProducerType.SINGLE : ProducerType.MULTI;
    this.disruptor =
        new Disruptor<>(Cell::new, slots, DaemonThreadFactory.INSTANCE, type, strategy);
    this.backoff = backoff;
    disruptor.handleEventsWith((cell, sequence, endOfBatch) -> cell.command.run());
    this.ring = disruptor.start();
  }

  @Override
  public Port open() {
    return new CountingPort(backoff) {
      @Override
      public void enqueue(Runnable command) {
        for (int tries = 0; !ring.hasAvailableCapacity(1); tries++) {
          backoff.pause(tries); // Otherwise next() would park, whatever the tuning.
        }
        long sequence = ring.next();
        ring.get(sequence).command = command;
        ring.publish(sequence);
      }
    };
  }

  @Override
  public void stop() {
    disruptor.halt();
  }

  private static final class Cell {
    Runnable command = () -> {};
  }
}
