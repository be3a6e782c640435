package dev.fenceline.device.opencl;

import dev.fenceline.queues.Bounds;
import dev.fenceline.queues.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Makes a context, or adopts one. If either throws, it keeps no reference to anything. */
final class Contexts {
  private static final int MOST_QUEUES = 256;

  private Contexts() {}

  static void requireQueueCount(int count) {
    Bounds.require("the number of command queues", count, 1, MOST_QUEUES);
  }

  static Context create(Driver driver, DeviceInfo device, int queueCount) {
    requireRecentEnough(device);
    Context context = new Context(driver, device, driver.objects().createContext(device));
    return withQueues(
        context,
        queueCount,
        i ->
            new Context.QueueHandle(
                context.objects.createQueue(context.handle, device.handle()), true));
  }

  static Context adopt(Driver driver, long handle, long[] queues) {
    ObjectCalls objects = driver.objects();
    List<ObjectCalls.QueueFacts> facts = new ArrayList<>();
    for (int i = 0; i < queues.length; i++) {
      facts.add(objects.describeQueue(requireHandle("command queue " + i, queues[i])));
      requireAdoptable(handle, queues, facts, i);
    }
    DeviceInfo device = objects.describeDevice(facts.get(0).device());
    requireRecentEnough(device);
    objects.retain(ObjectCalls.Type.CONTEXT, handle);
    return withQueues(
        new Context(driver, device, handle),
        queues.length,
        i -> {
          objects.retain(ObjectCalls.Type.QUEUE, queues[i]);
          return new Context.QueueHandle(queues[i], facts.get(i).isProfiled());
        });
  }

  static long requireHandle(String what, long handle) {
    if (handle == 0) {
      throw new IllegalArgumentException(what + " is 0: give the handle that the driver returned");
    }
    return handle;
  }

  private static Context withQueues(
      Context context, int count, IntFunction<Context.QueueHandle> queue) {
    try {
      IntStream.range(0, count).mapToObj(queue).forEach(context.queues::add);
      return context;
    } catch (RuntimeException | Error e) {
      context.close();
      throw e;
    }
  }

  private static void requireAdoptable(
      long context, long[] queues, List<ObjectCalls.QueueFacts> facts, int index) {
    ObjectCalls.QueueFacts queue = facts.get(index);
    String why = null;
    if (!queue.isInOrder()) {
      why = "it runs out of order: make it without CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE";
    } else if (queue.context() != context) {
      why = "it is not of context 0x%x: give the context that it was made in".formatted(context);
    } else if (queue.device() != facts.get(0).device()) {
      why = "it is on another device than the first: adopt each device's queues apart";
    } else if (Arrays.stream(queues, 0, index).anyMatch(earlier -> earlier == queues[index])) {
      why = "it is given twice: give each once";
    }
    if (why != null) {
      throw new IllegalArgumentException(
          "command queue %d (0x%x) cannot be adopted, since %s"
              .formatted(index, queues[index], why));
    }
  }

  private static void requireRecentEnough(DeviceInfo device) {
    if (!device.isRecentEnough()) {
      throw new IllegalArgumentException(
          "%s has only %s: use a driver with 1.2 or later"
              .formatted(device, Text.escape(device.version())));
    }
  }
}
