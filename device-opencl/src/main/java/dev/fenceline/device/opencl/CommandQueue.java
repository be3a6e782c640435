package dev.fenceline.device.opencl;

import dev.fenceline.device.Batch;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Signal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * One {@code cl_command_queue} as a hardware queue. Its dispatcher is whichever thread the executor
 * lets call it, one at a time.
 *
 * <p>An offer gives the driver each command with an event, and asks for a callback on the last. The
 * callback only wakes the worker, whose poll reads the statuses in order. So callbacks may come
 * early, late or in any order. A timer finds what never calls back, as a failure does not on PoCL.
 */
final class CommandQueue implements HardwareQueue<ClCommand> {
  /** Longer than a kernel tick: a timeout that falls before the next makes each park dearer. */
  private static final long POLL_NANOS = 10_000_000;

  final Context context;
  final QueueCalls calls;
  final int index;
  final long handle;
  final boolean isProfiled;
  private final CommandQueues siblings;
  private final QueueCalls.Alarm alarm;
  private final WaitList waits;

  /** By sequence. Its own dispatcher changes it, and the others look for signals. */
  private final ConcurrentSkipListMap<Long, Flight> flights = new ConcurrentSkipListMap<>();

  /**
   * The end of the last batch to complete. Its own dispatcher stores it before it removes that
   * flight or reports it, which pairs with the load in {@link #holdCompletedAfter}.
   */
  private volatile @Nullable Milestone completed;

  /**
   * Written by the thread that is inside a call. Others only compare it with themselves, and need
   * no ordering.
   */
  @Nullable Thread dispatcher;

  CommandQueue(Context context, int index, CommandQueues siblings, Host host) {
    this.context = context;
    this.calls = context.newCalls.get();
    this.index = index;
    this.handle = context.queues.get(index).handle();
    this.isProfiled = context.queues.get(index).isProfiled();
    this.siblings = siblings;
    this.alarm = calls.newAlarm(() -> host.wake(index));
    this.waits = new WaitList(this, siblings.all, context.queues.size());
  }

  /**
   * The software queues' windows and capacities bound what is in flight. So this refuses only a
   * wait for a failure, which PoCL would never end: the source's next poll loses the device.
   */
  @Override
  public boolean offer(Batch<ClCommand> batch) {
    enter();
    try {
      if (hasFailed(batch.awaited())) {
        return false;
      }
      Flight flight = new Flight(this, batch);
      flights.put(batch.sequence(), flight); // First, so that a close finds it whatever is thrown.
      flight.takeOff(waits);
      if (flight.end != null) {
        alarm.setOn(flight.end.event);
      }
      return true;
    } finally {
      leave();
    }
  }

  @Override
  public void flush() {
    enter();
    try {
      calls.flush(handle);
    } finally {
      leave();
    }
  }

  @Override
  public long poll() {
    if (flights.isEmpty()) {
      return NEVER;
    }
    enter();
    try {

      for (Flight flight : flights.values()) {
        if (!flight.land()) {
          return POLL_NANOS;
        }
        complete(flight);
      }
      return NEVER;
    } finally {
      leave();
    }
  }

  /** Another dispatcher: holds the event that ends all up to a batch, unless that has completed. */
  @Nullable Milestone holdInFlight(long sequence) {
    for (Flight flight : flights.headMap(sequence, true).descendingMap().values()) {
      if (flight.end != null) {
        return flight.end.lifetime.tryHold() ? flight.end : null;
      }
    }
    return null;
  }

  /** Another dispatcher: holds the last completed event, if that is of a later batch. */
  @Nullable Milestone holdCompletedAfter(long sequence) {
    for (Milestone last = completed; last != null && last.sequence > sequence; last = completed) {
      if (last.lifetime.tryHold()) { // Or it has just been replaced.
        return last;
      }
    }
    return null;
  }

  /**
   * Once no dispatcher is left: stops all watching, and returns the commands that the driver may
   * have.
   */
  List<Issue> retire() {
    alarm.close();
    List<Issue> left = new ArrayList<>();
    for (Flight flight : flights.values()) {
      left.addAll(flight.issues);
      close(flight.end);
    }
    flights.clear();
    close(completed);
    return left;
  }

  private boolean hasFailed(@Nullable Signal signal) {
    Milestone source =
        signal == null
            ? null
            : siblings.all.get(signal.hardwareQueue()).holdInFlight(signal.sequence());
    if (source == null) {
      return false;
    }
    try {
      return calls.status(source.event) < QueueCalls.COMPLETE;
    } finally {
      source.lifetime.drop();
    }
  }

  private void enter() {
    siblings.enter();
    dispatcher = Thread.currentThread();
  }

  private void leave() {
    dispatcher = null;
    siblings.leave();
  }

  private void complete(Flight flight) {
    if (flight.end != null) {
      Milestone before = completed;
      completed = flight.end;
      close(before);
    }
    flights.pollFirstEntry();

    flight.batch.completed();
  }

  private static void close(@Nullable Milestone milestone) {
    if (milestone != null) {
      milestone.lifetime.close();
    }
  }
}
