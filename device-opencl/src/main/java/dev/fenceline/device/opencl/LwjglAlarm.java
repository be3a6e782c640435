package dev.fenceline.device.opencl;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CLEventCallback;

/**
 * An event callback. A driver may call back long after its device has closed, so all alarms share
 * one native function, which is never freed, and are told apart by a number.
 */
final class LwjglAlarm implements QueueCalls.Alarm {
  private static final AtomicLong SERIALS = new AtomicLong();

  /** Written as devices start and close, and read on drivers' threads. */
  private static final Map<Long, Runnable> TASKS = new ConcurrentHashMap<>();

  private static final CLEventCallback CALLBACK =
      CLEventCallback.create((event, status, serial) -> TASKS.getOrDefault(serial, () -> {}).run());

  private final long serial = SERIALS.incrementAndGet();

  LwjglAlarm(Runnable task) {
    TASKS.put(serial, task);
  }

  @Override
  public void setOn(long event) {
    OpenClException.check(
        CL11.clSetEventCallback(event, CL10.CL_COMPLETE, CALLBACK, serial), "clSetEventCallback");
  }

  @Override
  public void close() {
    TASKS.remove(serial);
  }
}
