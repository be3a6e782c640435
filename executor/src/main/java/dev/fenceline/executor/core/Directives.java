package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A queue's directives, in order, from its writer to its dispatcher. They stand beside the ring,
 * where their slots stay empty, so that the dispatcher finds them without reading every slot.
 */
public final class Directives {
  /** The last node removed. Written by the dispatcher. */
  private volatile Node removed = new Node(null, -1);

  /** The writer's own. */
  private Node last = removed;

  /** The dispatcher's own: the last node that {@link #reportSkipped} has dealt with. */
  private @Nullable Node swept;

  /** Written by the writer, before it publishes that position. */
  private volatile long lastStep = -1;

  /** A directive, and its slot. */
  public record Placed(long position, Directive directive) {}

  /** The writer only, before it publishes the position. */
  void add(long position, Directive directive) {
    if (directive instanceof HostStep) {
      lastStep = position;
    }
    Node node = new Node(directive, position);
    last.next = node;
    last = node;
  }

  /** Any thread: whether one has been added that the dispatcher has not passed. */
  public boolean hasPending() {
    return removed.next != null;
  }

  /** Any thread: whether a signal or a callback has been added behind a position. */
  boolean hasStepAfter(long position) {
    return lastStep > position;
  }

  /** Any thread. Some may be passed by the time they are looked at. */
  public Stream<Placed> pending() {
    return Stream.iterate(removed.next, Objects::nonNull, node -> requireNonNull(node).next)
        .flatMap(node -> Stream.ofNullable(requireNonNull(node).placed()));
  }

  /** The dispatcher only. The position of the first, or {@code Long.MAX_VALUE}. */
  long firstPosition() {
    Node first = removed.next;
    return first == null ? Long.MAX_VALUE : first.position;
  }

  /** The dispatcher only. The position of the one after the first, or {@code Long.MAX_VALUE}. */
  long secondPosition() {
    Node second = requireNonNull(removed.next).next;
    return second == null ? Long.MAX_VALUE : second.position;
  }

  /** The dispatcher only. */
  Directive first() {
    return requireNonNull(requireNonNull(removed.next).directive);
  }

  /** The dispatcher only. */
  void removeFirst() {
    Node first = requireNonNull(removed.next);
    first.directive = null; // Or each queue would keep alive the queue before it, for ever.
    removed = first;
    if (swept == first) {
      swept = null;
    }
  }

  /**
   * The dispatcher only, while the first directive holds the queue. Tells the steps behind it that
   * they are skipped, since that one may hold for good and a timeline must not wait so long.
   */
  void reportSkipped(EpochLink ofFirst, long tail) {
    EpochLink link = ofFirst;
    Node before = swept != null ? swept : requireNonNull(removed.next);
    for (Node node = before.next; node != null && node.position < tail; node = node.next) {
      link = link.at(node.position);
      if (!link.epoch.skips(node.position)) {
        return;
      }
      if (node.directive instanceof HostStep step) {
        step.onSkipped(requireNonNull(link.epoch.failure()));
      }
      swept = node;
    }
  }

  /** Any one thread's place among the directives. It leaves out those that have been passed. */
  final class Reader {
    private Node read = removed;

    void readUpTo(long end, Consumer<Placed> action) {
      for (Node node = read.next; node != null && node.position < end; node = node.next) {
        read = node;
        Placed placed = node.placed();
        if (placed != null) {
          action.accept(placed);
        }
      }
    }
  }

  private static final class Node {
    final long position;

    /** Cleared by the dispatcher. Another thread may see that late, and checks the position. */
    @Nullable Directive directive;

    /** Written once by the writer, which publishes the successor's directive. */
    volatile @Nullable Node next;

    Node(@Nullable Directive directive, long position) {
      this.directive = directive;
      this.position = position;
    }

    @Nullable Placed placed() {
      Directive seen = directive;
      return seen == null ? null : new Placed(position, seen);
    }
  }
}
