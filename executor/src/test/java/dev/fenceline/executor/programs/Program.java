package dev.fenceline.executor.programs;

import dev.fenceline.executor.Priority;
import dev.fenceline.executor.rig.DeviceKind;
import java.util.List;

/**
 * A device, some queues on it, and calls to make one after another.
 *
 * @param depth how many batches a hardware queue holds
 * @param firstPosition where the queues' counters start
 */
record Program(
    DeviceKind kind,
    int hardwareQueues,
    int depth,
    long firstPosition,
    List<QueueOptions> queues,
    List<Step> steps) {

  /** A queue is exclusive only if it also turns out to be alone on its hardware queue. */
  record QueueOptions(
      int place,
      int capacity,
      int maxInFlight,
      boolean exclusive,
      boolean shared,
      Priority priority,
      Policy policy) {}

  enum Policy {
    FAIL_FAST,
    FAIL_AT_BARRIER,
    HANDLER
  }

  /** The numbers pick a queue, an event and so on, modulo how many there are by then. */
  record Step(Action action, int target, int detail) {
    @Override
    public String toString() {
      return action + "(" + target + ", " + detail + ")";
    }
  }

  enum Action {
    ENQUEUE(22),
    ENQUEUE_FAILING(3),
    ENQUEUE_BATCH(3),
    WAIT(10),
    WAIT_FOR_THE_HOST(3),
    END_A_HOST_SOURCE(4),
    FUTURE(1),
    SUBMIT(3),
    SIGNAL(3),
    CALLBACK(3),
    RUN_CALLBACK(3),
    RECORD(8),
    SETTLE(3),
    FENCE(5),
    SYNCHRONIZE(3),
    RESET(7),
    CANCEL(2),
    CLOSE(1),
    DISPATCH(10),
    TAKE(16),
    FINISH(12),
    ANSWER_SIGNALS(4),
    RUN_DRY(3),
    LET_TIME_PASS(2);

    final int weight;

    Action(int weight) {
      this.weight = weight;
    }
  }

  int hardwareQueueOf(QueueOptions queue) {
    return queue.place() % hardwareQueues;
  }

  boolean isExclusive(QueueOptions queue) {
    return queue.exclusive()
        && queues.stream().filter(q -> hardwareQueueOf(q) == hardwareQueueOf(queue)).count() == 1;
  }
}
