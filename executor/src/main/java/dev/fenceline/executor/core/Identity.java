package dev.fenceline.executor.core;

import dev.fenceline.queues.Text;

/** Stands for a queue where keeping the queue itself would keep its ring. Equal only to itself. */
final class Identity {
  private final String name;

  Identity(String name) {
    this.name = name;
  }

  @Override
  public String toString() {
    return "queue " + Text.quote(name);
  }
}
