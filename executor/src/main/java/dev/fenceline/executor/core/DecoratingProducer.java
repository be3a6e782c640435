package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Deadline;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Adds the task decorator to another producer, which then pays nothing for it. */
final class DecoratingProducer<C> extends Producer<C> {
  private final Producer<C> inner;
  private final UnaryOperator<Runnable> decorator;

  DecoratingProducer(Producer<C> inner) {
    super(inner.queue);
    this.inner = inner;
    this.decorator = requireNonNull(queue.futures.decorator);
  }

  @Override
  public boolean tryEnqueue(C command) {
    return inner.tryEnqueue(decorate(command));
  }

  @Override
  public void enqueue(C command) {
    inner.enqueue(decorate(command));
  }

  @Override
  public void handOver() {
    inner.handOver();
  }

  @Override
  @Nullable Receipt tryAdd(Entry<C> entry) {
    return inner.tryAdd(decorateAll(entry));
  }

  @Override
  @Nullable Receipt add(Entry<C> entry, Deadline deadline) throws InterruptedException {
    return inner.add(decorateAll(entry), deadline);
  }

  private Entry<C> decorateAll(Entry<C> entry) {
    entry.commands = entry.commands.stream().map(this::decorate).toList();
    return entry;
  }

  @SuppressWarnings("unchecked") // The device has declared that it takes any Runnable.
  private C decorate(C command) {
    return (C) new DecoratedTask((Runnable) requireNonNull(command, "command is null"), decorator);
  }
}
