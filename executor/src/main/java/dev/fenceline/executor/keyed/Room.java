package dev.fenceline.executor.keyed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.IntrusiveList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The two bounds of a keyed executor, and the producers that wait at them. For the lock's holder
 * only.
 *
 * <p>A blocked producer leaves its task here, and the thread that frees the room adds it. So those
 * that wait go in order, and ahead of newcomers. As at a full queue, each first holds out for a
 * good part of the room, and takes a single slot only after a few milliseconds.
 */
final class Room {
  /** With more keys than this near their bound, it is not worth looking for the fullest. */
  private static final int MOST_CROWDED = 32;

  private static final int GOOD_PARTS = 8;

  final int capacity;
  final int keyCapacity;

  private int pending;

  /** The keys that are more than half full. */
  private final Set<KeyQueue> crowded = new HashSet<>();

  private final IntrusiveList<BlockedAdd> blockedInAll = new IntrusiveList<>();
  private final Map<KeyQueue, IntrusiveList<BlockedAdd>> blockedByKey = new HashMap<>();

  /** The keys among those that have shrunk since the last look. */
  private final Queue<KeyQueue> freed = new ArrayDeque<>();

  /** How many of the producers that wait at the bound of all keys are impatient. */
  private int impatient;

  Room(int capacity, int keyCapacity) {
    this.capacity = capacity;
    this.keyCapacity = keyCapacity;
  }

  int pending() {
    return pending;
  }

  /** Whether a producer waits for any one slot, so that each task must settle as it ends. */
  boolean isAwaitedImpatiently() {
    return impatient > 0;
  }

  /** The key is null if it is idle. */
  boolean fitsOneMore(@Nullable KeyQueue key) {
    return pending < capacity && (key == null || key.size < keyCapacity);
  }

  /** How many more tasks would fit, whatever their keys. */
  int forAnyKey() {
    if (crowded.size() > MOST_CROWDED) {
      return 0;
    }
    int fullest = Math.min(pending, keyCapacity / 2);
    if (!crowded.isEmpty()) {
      for (KeyQueue key : crowded) {
        fullest = Math.max(fullest, key.size);
      }
    }
    return Math.min(capacity - pending, keyCapacity - fullest);
  }

  boolean isAnyKeyCrowded() {
    return !crowded.isEmpty();
  }

  /** Call this after the key's size has changed from the given one. */
  void onResized(KeyQueue key, int before) {
    pending += key.size - before;
    boolean isCrowded = key.size > keyCapacity / 2;
    if (isCrowded != before > keyCapacity / 2) {
      if (isCrowded) {
        crowded.add(key);
      } else {
        crowded.remove(key);
      }
    }
    if (key.size < before && !blockedByKey.isEmpty() && blockedByKey.containsKey(key)) {
      freed.add(key);
    }
  }

  /** Lists a producer at the bound that its task has met. */
  void block(BlockedAdd add, @Nullable KeyQueue key) {
    add.fullKey = key != null && key.size >= keyCapacity ? key : null;
    IntrusiveList<BlockedAdd> line =
        add.fullKey == null
            ? blockedInAll
            : blockedByKey.computeIfAbsent(add.fullKey, full -> new IntrusiveList<>());
    line.addLast(add);
    countIfImpatient(add, 1);
  }

  void unblock(BlockedAdd add) {
    add.unlink();
    countIfImpatient(add, -1);
    KeyQueue key = add.fullKey;
    if (key != null && requireNonNull(blockedByKey.get(key)).isEmpty()) {
      blockedByKey.remove(key);
    } else if (key != null) {
      freed.add(key); // The next in line may want less.
    }
  }

  /** For a producer that is listed. */
  void makeImpatient(BlockedAdd add) {
    add.isImpatient = true;
    countIfImpatient(add, 1);
    if (add.fullKey != null) {
      freed.add(add.fullKey);
    }
  }

  /** Has the producers that wait at a key looked at, since it has stopped. */
  void onStopped(KeyQueue key) {
    freed.add(key);
  }

  /** Takes out a producer whose wait is over, or returns null. */
  @Nullable BlockedAdd pollDue() {
    BlockedAdd due = blockedInAll.first();
    if (due != null && !due.isContentWith(capacity - pending, capacity / GOOD_PARTS)) {
      due = null;
    }
    while (due == null && !freed.isEmpty()) {
      KeyQueue key = freed.remove();
      IntrusiveList<BlockedAdd> line = blockedByKey.get(key);
      BlockedAdd first = line == null ? null : line.first();
      if (first != null
          && (key.stop() != null || first.isContentWith(keyCapacity - key.size, keyCapacity / 2))) {
        due = first;
      }
    }
    if (due != null) {
      unblock(due);
    }
    return due;
  }

  /** Takes out every producer. */
  List<BlockedAdd> pollAll() {
    List<BlockedAdd> all = new ArrayList<>();
    for (IntrusiveList<BlockedAdd> line : blockedByKey.values()) {
      moveAll(line, all);
    }
    moveAll(blockedInAll, all);
    blockedByKey.clear();
    all.forEach(add -> countIfImpatient(add, -1));
    return all;
  }

  private void countIfImpatient(BlockedAdd add, int change) {
    if (add.isImpatient && add.fullKey != null) {
      add.fullKey.impatientProducers += change;
    } else if (add.isImpatient) {
      impatient += change;
    }
  }

  private static void moveAll(IntrusiveList<BlockedAdd> line, List<BlockedAdd> target) {
    for (BlockedAdd add = line.poll(); add != null; add = line.poll()) {
      target.add(add);
    }
  }
}
