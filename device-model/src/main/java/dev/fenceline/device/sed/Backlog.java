package dev.fenceline.device.sed;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * One software queue's batches that are not yet in the lanes. It submits their outputs in order.
 */
final class Backlog {
  private final Gateware gateware;
  private final ArrayDeque<Ticket> tickets = new ArrayDeque<>(2);

  /** Taken from the first ticket, and held back by a full lane. */
  private @Nullable Output held;

  Backlog(Gateware gateware) {
    this.gateware = gateware;
  }

  void add(Ticket ticket) {
    tickets.add(ticket);
  }

  /** Returns true if it has emptied, and false if a lane is full. */
  boolean submit() {
    for (Output output = next(); output != null; output = next()) {
      if (!trySubmit(output, tickets.element())) {
        held = output;
        return false;
      }
    }
    return true;
  }

  void flush() {
    for (Output output = next(); output != null; output = next()) {
      Ticket ticket = tickets.element();
      gateware.reporter.dropped(
          SedFault.of(SedFault.Kind.FLUSHED, output, null), ticket, ticket.lastIndex());
    }
  }

  private @Nullable Output next() {
    Output output = held;
    held = null;
    while (output == null && !tickets.isEmpty()) {
      output = tickets.element().take();
      if (output == null) {
        tickets.remove();
      }
    }
    return output;
  }

  /** An unknown channel or a faulty arbiter fails that output, and no other queue. */
  private boolean trySubmit(Output output, Ticket ticket) {
    try {
      return gateware.trySubmit(output, ticket, ticket.lastIndex());
    } catch (RuntimeException refusal) {
      ticket.settle(ticket.lastIndex(), refusal);
      return true;
    }
  }
}
