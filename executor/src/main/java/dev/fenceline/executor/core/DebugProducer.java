package dev.fenceline.executor.core;

import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.event.Role;
import dev.fenceline.executor.failure.EnqueueSite;
import dev.fenceline.queues.Deadline;
import org.jspecify.annotations.Nullable;

/** Adds the debugging options to another producer, which then pays nothing for them. */
final class DebugProducer<C> extends Producer<C> {

  private final Producer<C> inner;
  private final QueueControl<C> control;

  DebugProducer(Producer<C> inner, QueueControl<C> control) {
    super(control.state);
    this.inner = inner;
    this.control = control;
  }

  @Override
  public void handOver() {
    inner.handOver();
  }

  @Override
  @Nullable Receipt tryAdd(Entry<C> entry) {
    return inner.tryAdd(located(entry));
  }

  @Override
  @Nullable Receipt add(Entry<C> entry, Deadline deadline) throws InterruptedException {
    return inner.add(located(entry), deadline);
  }

  @Override
  void afterAdding(Receipt receipt) {
    if (queue.settings.is(Mode.SYNCHRONOUS) && !Role.isService()) {
      new SynchronousWait(control, receipt).await();
    }
  }

  private Entry<C> located(Entry<C> entry) {
    if (queue.settings.is(Mode.RECORDS_SITES)) {
      entry.site = new EnqueueSite();
    }
    return entry;
  }
}
