package dev.fenceline.executor.trace;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;

/**
 * Events for the JDK's flight recorder. No class of theirs is loaded until it has been started, so
 * they cost nothing before, and a runtime may lack its module.
 */
final class FlightEvents {
  private static final boolean PRESENT = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private FlightEvents() {}

  static boolean isOn() {
    return PRESENT && FlightRecorder.isInitialized();
  }

  /** Returns what ends the event. */
  static Runnable beginWait(Mark awaited) {
    LongWait event = new LongWait();
    event.begin();
    return () -> {
      event.end();
      if (event.shouldCommit()) {
        event.awaited = awaited.toString();
        event.commit();
      }
    };
  }

  /** Returns what ends the event. */
  static Runnable beginBackPressure(String queue) {
    BackPressure event = new BackPressure();
    event.queue = queue;
    event.begin();
    return () -> event.commit();
  }

  static void fault(String queue, long position, String what) {
    QueueFault event = new QueueFault();
    event.queue = queue;
    event.position = position;
    event.description = what;
    event.commit();
  }

  @Name("dev.fenceline.LongWait")
  @Label("Long Wait")
  @Description("A thread was parked until an event completed")
  @Category("Fenceline")
  @Threshold("20 ms")
  static final class LongWait extends jdk.jfr.Event {
    @Label("Awaited")
    String awaited = "";
  }

  @Name("dev.fenceline.BackPressure")
  @Label("Back-Pressure")
  @Description("A producer waited for room in a full queue")
  @Category("Fenceline")
  @Threshold("10 ms")
  static final class BackPressure extends jdk.jfr.Event {
    @Label("Queue")
    String queue = "";
  }

  @Name("dev.fenceline.Fault")
  @Label("Fault")
  @Description("Work of a queue failed, or was cancelled")
  @Category("Fenceline")
  @StackTrace(false)
  static final class QueueFault extends jdk.jfr.Event {
    @Label("Queue")
    String queue = "";

    @Label("Position")
    long position;

    @Label("Description")
    String description = "";
  }
}
