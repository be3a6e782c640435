package dev.fenceline.device.opencl;

/**
 * The calls that enqueue work and follow it. None blocks. Each that enqueues takes a wait list, and
 * returns an event for the caller to release.
 */
interface QueueCalls {
  /** An event's status once its command has succeeded. Below this it has failed. */
  int COMPLETE = 0;

  int RUNNING = 1;

  /** Runs a task whenever an event that it was set on has ended, on any thread. */
  interface Alarm {
    /** The task may run before this returns. */
    void setOn(long event);

    /** Events that end from now on go unnoticed. */
    void close();
  }

  long write(long queue, long buffer, long offset, long size, long address, long[] waits);

  long read(long queue, long buffer, long offset, long size, long address, long[] waits);

  long copy(
      long queue, long from, long fromOffset, long to, long toOffset, long size, long[] waits);

  long fill(long queue, long buffer, long offset, long size, byte[] pattern, long[] waits);

  long launch(long queue, long kernel, Grid grid, long[] waits);

  /** A command that does nothing. */
  long mark(long queue, long[] waits);

  void setBuffer(long kernel, int index, long buffer);

  void setValue(long kernel, int index, byte[] value);

  void setLocal(long kernel, int index, long size);

  void flush(long queue);

  int status(long event);

  long startNanos(long event);

  long endNanos(long event);

  Alarm newAlarm(Runnable task);
}
