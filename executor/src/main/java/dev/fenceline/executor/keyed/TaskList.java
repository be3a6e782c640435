package dev.fenceline.executor.keyed;

import dev.fenceline.queues.Link;
import org.jspecify.annotations.Nullable;

/** Tasks in order, linked through their own fields. For the lock's holder only. */
abstract class TaskList extends Link {
  @Nullable Task first;
  @Nullable Task last;
  int size;

  final void addLast(Task task) {
    task.next = null;
    if (last == null) {
      first = task;
    } else {
      last.next = task;
    }
    last = task;
    size++;
  }
}
