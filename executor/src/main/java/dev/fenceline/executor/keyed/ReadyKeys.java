package dev.fenceline.executor.keyed;

import dev.fenceline.queues.IntrusiveList;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one priority that want a turn. For the lock's holder only.
 *
 * <p>Keys that have not had a turn yet are <em>fresh</em>, and go in the order in which they came.
 * Those that had tasks left after a turn are the <em>backlog</em>, where the key that has run for
 * the least time goes first. The two groups get equal time. So hot keys share the threads evenly
 * however long their tasks are, and a cold key does not wait for each of them in turn.
 */
final class ReadyKeys {
  /** One very long task must not buy the other group as long a run. */
  private static final long LARGEST_LEAD_NANOS = 100_000_000;

  /** A task of up to this length always counts in full. */
  private static final long ALWAYS_CHARGED_NANOS = 100_000;

  /** The batches that were filled from here and have several keys, oldest first. */
  final IntrusiveList<KeyBatch> sharedBatches = new IntrusiveList<>();

  private final IntrusiveList<KeyQueue> fresh = new IntrusiveList<>();
  private final NavigableSet<KeyQueue> backlog = new TreeSet<>();
  private int size;
  private long serials;

  /**
   * The time of the backlog's last key. A key that joins it, or comes back from a wait, starts
   * here.
   */
  private long backlogNanos;

  /** How much more time the fresh keys have had than the backlog. */
  private long freshLeadNanos;

  int size() {
    return size;
  }

  /** A key in another thread's batch counts, since that thread may be stuck in an earlier task. */
  boolean wantsAThread() {
    return size > 0 || !sharedBatches.isEmpty();
  }

  /** A fresh key that was handed out in vain goes back to the front. */
  void add(KeyQueue key, boolean isReturned) {
    key.readyIn = this;
    size++;
    if (key.timedBy != null) {
      adopt(key);
      key.usedNanos = Math.max(key.usedNanos, backlogNanos);
      key.serial = serials++;
      backlog.add(key);
    } else if (isReturned) {
      fresh.addFirst(key);
    } else {
      fresh.addLast(key);
    }
  }

  void remove(KeyQueue key) {
    key.readyIn = null;
    size--;
    if (key.timedBy != null) {
      backlog.remove(key);
    } else {
      key.unlink();
    }
  }

  /** Which group the next batch is from. */
  boolean areFreshKeysDue() {
    if (fresh.isEmpty() || backlog.isEmpty()) {
      freshLeadNanos = 0;
      return backlog.isEmpty();
    }
    return freshLeadNanos <= 0;
  }

  @Nullable KeyQueue poll(boolean isFresh) {
    KeyQueue key = isFresh ? fresh.poll() : backlog.pollFirst();
    if (key != null) {
      key.readyIn = null;
      size--;
      if (!isFresh) {
        backlogNanos = key.usedNanos;
      }
    }
    return key;
  }

  /**
   * For a key that is not listed, and has run a task in a batch of the given group. Every other key
   * of the backlog may then run for as long. So a task counts for at most twice the key's recent
   * ones: it may only have met a pause of the JVM.
   */
  void charge(KeyQueue key, long nanos, boolean isFresh) {
    long charged = Math.min(nanos, Math.max(ALWAYS_CHARGED_NANOS, 2 * key.recentNanos));
    key.recentNanos = Math.max(charged, key.recentNanos - key.recentNanos / 8);
    adopt(key);
    key.usedNanos += charged;
    long lead = freshLeadNanos + (isFresh ? nanos : -nanos);
    freshLeadNanos = Math.max(-LARGEST_LEAD_NANOS, Math.min(LARGEST_LEAD_NANOS, lead));
  }

  /** Each priority has a clock of its own, so a key's time on the other says nothing here. */
  private void adopt(KeyQueue key) {
    if (key.timedBy != this) {
      key.timedBy = this;
      key.usedNanos = backlogNanos;
    }
  }
}
