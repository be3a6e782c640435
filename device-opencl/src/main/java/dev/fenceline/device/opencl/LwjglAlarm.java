package dev.fenceline.device.opencl;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CLEventCallback;

/**
 * An event callback. A driver may call back long after its device has closed, so all of them share
 * one native function, which is never freed, and are told apart by a number.
 */
final class LwjglAlarm implements QueueCalls.Alarm {
  private static final AtomicLong SERIALS = new AtomicLong();

  /** Written as devices start and close, and read on drivers' threads. */
  private static final Map<Long, QueueCalls.Listener> LISTENERS = new ConcurrentHashMap<>();

  private static final CLEventCallback CALLBACK =
      CLEventCallback.create(
          (event, status, serial) ->
              LISTENERS.getOrDefault(serial, (ended, code) -> {}).onEnded(event, status));

  private final long serial = SERIALS.incrementAndGet();

  LwjglAlarm(QueueCalls.Listener listener) {
    LISTENERS.put(serial, listener);
  }

  @Override
  public void setOn(long event) {
    OpenClException.check(
        CL11.clSetEventCallback(event, CL10.CL_COMPLETE, CALLBACK, serial), "clSetEventCallback");
  }

  @Override
  public void close() {
    LISTENERS.remove(serial);
  }
}
