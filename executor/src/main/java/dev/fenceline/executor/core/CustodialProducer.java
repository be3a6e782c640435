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

  /** An owned queue needs no entry for any command that fits. */
  @Override
  public boolean tryEnqueue(C command) {
    return tryAddWithoutEntry(command) || (queue.sharedRing != null && super.tryEnqueue(command));
  }

  @Override
  public void enqueue(C command) {
    if (!tryAddWithoutEntry(command)) {
      super.enqueue(command);
    }
  }

  @Override
  public void handOver() {
    inner.handOver();
  }

  @Override
  boolean tryAddWithoutEntry(C command) {
    custodian.hold(requireNonNull(command, "command is null"));
    boolean isAdded = false;
    try {
      isAdded = inner.tryAddWithoutEntry(command);
      return isAdded;
    } finally {
      if (!isAdded) {
        custodian.drop(command);
      }
    }
  }

  @Override
  @Nullable Receipt tryAdd(Entry<C> entry) {
    return holding(entry, () -> inner.tryAdd(entry));
  }

  @Override
  @Nullable Receipt add(Entry<C> entry, Deadline deadline) throws InterruptedException {
    return holding(entry, () -> inner.add(entry, deadline));
  }

  private <X extends Exception> @Nullable Receipt holding(Entry<C> entry, Adding<X> adding)
      throws X {
    List<C> commands = entry.commands;
    int held = 0;
    try {
      for (; held < commands.size(); held++) {
        custodian.hold(commands.get(held));
      }
      return adding.add();
    } finally {
      for (int i = 0; i < held && !entry.isAccepted; i++) { // It must not allocate.
        custodian.drop(commands.get(i));
      }
    }
  }

  private interface Adding<X extends Exception> {
    @Nullable Receipt add() throws X;
  }
}
