package dev.fenceline.device.opencl;

/**
 * The calls that enqueue work and follow it. Those that enqueue, set an argument or flush come from
 * one thread and may block. Any thread may ask about an event meanwhile. Each call that enqueues
 * returns an event for the caller to release.
 */
interface QueueCalls {
  /** An event's status once its command has succeeded. Below this it has failed. */
  int COMPLETE = 0;

  int RUNNING = 1;

  /** What a wait returns for an event whose command has failed. */
  int WAIT_FAILED = -14;

  /** Is told, on any thread, that an event has ended with a status. It must not call the driver. */
  interface Listener {
    void onEnded(long event, int status);
  }

  /** Calls a listener whenever an event that it was set on has ended. */
  interface Alarm {
    /** The listener may run before this returns. */
    void setOn(long event);

    /** Events that end from now on go unnoticed. */
    void close();
  }

  long write(long queue, long buffer, long offset, long size, long address);

  long read(long queue, long buffer, long offset, long size, long address);

  long copy(long queue, long from, long fromOffset, long to, long toOffset, long size);

  long fill(long queue, long buffer, long offset, long size, byte[] pattern);

  long launch(long queue, long kernel, Grid grid);

  /** A command that does nothing. */
  long mark(long queue);

  /** A command that holds the queue until an event has ended. */
  long barrier(long queue, long awaited);

  void setBuffer(long kernel, int index, long buffer);

  void setValue(long kernel, int index, byte[] value);

  void setLocal(long kernel, int index, long size);

  void flush(long queue);

  int status(long event);

  /** Returns {@link #COMPLETE} or {@link #WAIT_FAILED}. Only for an event that has ended. */
  int waitFor(long event);

  long startNanos(long event);

  long endNanos(long event);

  Alarm newAlarm(Listener listener);
}
