package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Custodian;
import dev.fenceline.queues.Deadline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has a device's {@link Custodian} hold each command that another producer adds. */
final class CustodialProducer<C> extends Producer<C> {
  private final Producer<C> inner;
  private final Custodian<C> custodian;

  CustodialProducer(Producer<C> inner, Custodian<C> custodian) {
    super(inner.queue);
    this.inner = inner;
    this.custodian = custodian;
  }

  /** Needs no entry, and so allocates no more than the other producer does. */
  @Override
  public boolean tryEnqueue(C command) {
    custodian.hold(requireNonNull(command, "command is null"));
    boolean added = false;
    try {
      added = inner.tryEnqueue(command);
      return added;
    } finally {
      if (!added) {
        custodian.drop(command);
      }
    }
  }

  @Override
  public void enqueue(C command) {
    custodian.hold(requireNonNull(command, "command is null"));
    try {
      inner.enqueue(command);
    } catch (RuntimeException | Error refusal) {
      custodian.drop(command);
      throw refusal;
    }
  }

  @Override
  public void handOver() {
    inner.handOver();
  }

  @Override
  @Nullable Receipt tryAdd(Entry<C> entry) {
    return holding(entry.commands(), () -> inner.tryAdd(entry));
  }

  @Override
  @Nullable Receipt add(Entry<C> entry, Deadline deadline) throws InterruptedException {
    return holding(entry.commands(), () -> inner.add(entry, deadline));
  }

  private <X extends Exception> @Nullable Receipt holding(List<C> commands, Adding<X> adding)
      throws X {
    int held = 0;
    Receipt receipt = null;
    try {
      for (; held < commands.size(); held++) {
        custodian.hold(commands.get(held));
      }
      receipt = adding.add();
      return receipt;
    } finally {
      if (receipt == null) {
        commands.subList(0, held).forEach(custodian::drop);
      }
    }
  }

  private interface Adding<X extends Exception> {
    @Nullable Receipt add() throws X;
  }
}
