package dev.fenceline.executor.keyed;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.Priority;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.event.StackSpace;
import dev.fenceline.executor.lifecycle.ApiAccess;
import dev.fenceline.executor.lifecycle.Engine;
import dev.fenceline.queues.Text;

/**
 * The options of a {@link KeyedExecutor}. For one thread at a time. No method blocks, except that
 * {@link #build} takes a lock briefly.
 */
public final class KeyedExecutorBuilder {
  private static final int MAX_CAPACITY = 1 << 24;
  private static final int USUAL_KEY_CAPACITY = 4096;
  private static final int UNSET = 0;

  private final WorkExecutor<Runnable> executor;
  private String name = "keyed";
  private int capacity = 65_536;
  private int keyCapacity = UNSET;
  private Priority priority = Priority.NORMAL;
  private boolean stopsOnFailure;

  KeyedExecutorBuilder(WorkExecutor<Runnable> executor) {
    this.executor = requireNonNull(executor, "executor is null");
  }

  /**
   * What messages call it, by default "keyed". It need not be unique.
   *
   * @param text the name
   * @return this builder
   */
  public KeyedExecutorBuilder name(String text) {
    name = requireNonNull(text, "name is null");
    return this;
  }

  /**
   * How many unfinished tasks and waits it holds in all: 2 to 16,777,216, by default 65,536.
   *
   * @param tasks the number of tasks and waits
   * @return this builder
   * @throws IllegalArgumentException if that is out of range
   */
  public KeyedExecutorBuilder capacity(int tasks) {
    capacity = inRange("capacity", tasks, 2, MAX_CAPACITY);
    return this;
  }

  /**
   * How many of those one key may have: from 1 to one less than the capacity, so that no key can
   * take all the room. By default 4,096, or half the capacity if that is less.
   *
   * @param tasks the number of tasks and waits
   * @return this builder
   * @throws IllegalArgumentException if that is out of range
   */
  public KeyedExecutorBuilder keyCapacity(int tasks) {
    keyCapacity = inRange("keyCapacity", tasks, 1, MAX_CAPACITY - 1);
    return this;
  }

  /**
   * How its keys rank beside queues and other keyed executors. By default, {@link Priority#NORMAL}.
   *
   * @param rank that of all its keys
   * @return this builder
   */
  public KeyedExecutorBuilder priority(Priority rank) {
    priority = requireNonNull(rank, "priority is null");
    return this;
  }

  /**
   * Has a task that throws stop its key until {@link KeyedExecutor#reset}. By default the key goes
   * on.
   *
   * @return this builder
   */
  public KeyedExecutorBuilder stopKeyOnFailure() {
    stopsOnFailure = true;
    return this;
  }

  /**
   * Makes a keyed executor with these options.
   *
   * @param <K> the type of its keys
   * @return the open keyed executor
   * @throws IllegalArgumentException if one key could take the whole capacity
   * @throws IllegalStateException as {@link KeyedExecutor#create} does
   * @throws UnsupportedOperationException as {@link KeyedExecutor#create} does
   */
  @SuppressWarnings("unchecked") // It is the engine of an executor of Runnables.
  public <K> KeyedExecutor<K> build() {
    StackSpace.require();
    int ofOneKey =
        keyCapacity == UNSET
            ? Math.min(USUAL_KEY_CAPACITY, capacity / 2)
            : inRange("keyCapacity", keyCapacity, 1, capacity - 1);
    return new KeyedExecutor<>(
        KeyScheduler.open(
            (Engine<Runnable>) ApiAccess.get().engineOf(executor),
            new KeyOptions(name, capacity, ofOneKey, priority == Priority.HIGH, stopsOnFailure)));
  }

  private int inRange(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          "keyed executor %s cannot have %s %d: use %d to %d"
              .formatted(Text.quote(name), option, value, least, most));
    }
    return value;
  }
}
