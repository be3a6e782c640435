package dev.fenceline.executor.lifecycle;

import dev.fenceline.executor.core.Monitored;
import dev.fenceline.executor.core.MonitoredPoint;
import dev.fenceline.executor.failure.Fault;
import java.util.List;

/**
 * Work that runs on an executor's threads and is in none of its queues, as a keyed executor's is.
 * The executor closes, drains, aborts and watches it along with its queues. Any thread may call any
 * method. Each may take a lock briefly, and none waits for work.
 */
public interface AttachedWork<C> {
  /** Its sequences that have work or have failed. */
  List<Monitored> list();

  /** A point at the end of each of those. */
  List<MonitoredPoint> record();

  /** How many entries it has ever accepted. */
  long accepted();

  /** How many of those have not settled. */
  long pending();

  boolean isOpen();

  /** From now on only the executor's own work may add. */
  void beginDraining();

  /** Refuses further work. */
  void closeAsync();

  /** Also fails its unsettled events at once, and lets nothing further start. */
  void terminate(Fault fault);

  /** The commands that an abort has dropped, for the first caller only. */
  List<C> takeUnstarted();

  /** Its lines in a dump. */
  List<String> describe();
}
