package dev.fenceline.executor.trace;

import dev.fenceline.queues.Text;

/**
 * A point on a counter, as a trace knows it.
 *
 * @param counter stands for the queue or the timeline
 * @param kind what that is, in a word, or empty if the name says so
 * @param name its name
 * @param value what it must reach
 */
public record Mark(Object counter, String kind, String name, long value) {
  @Override
  public String toString() {
    return kind.isEmpty() ? name : kind + " " + Text.quote(name) + " at " + value;
  }
}
