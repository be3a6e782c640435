package dev.fenceline.device.opencl;

import static dev.fenceline.device.opencl.OpenClException.check;
import static org.lwjgl.system.MemoryUtil.NULL;

import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL12;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.Pointer;

/** {@link QueueCalls}, on the real driver. */
final class LwjglQueues implements QueueCalls {
  private static final int NOT_BLOCKING = CL10.CL_FALSE;
  private static final int WIDEST_TYPE = 128;

  /** Not LWJGL's for each thread, which would cost every virtual thread that dispatches 64 KiB. */
  private final MemoryStack stack = MemoryStack.create();

  @Override
  public long write(long queue, long buffer, long offset, long size, long address, long[] waits) {
    return enqueue(
        "clEnqueueWriteBuffer",
        waits,
        (list, event) ->
            CL10.nclEnqueueWriteBuffer(
                queue, buffer, NOT_BLOCKING, offset, size, address, waits.length, list, event));
  }

  @Override
  public long read(long queue, long buffer, long offset, long size, long address, long[] waits) {
    return enqueue(
        "clEnqueueReadBuffer",
        waits,
        (list, event) ->
            CL10.nclEnqueueReadBuffer(
                queue, buffer, NOT_BLOCKING, offset, size, address, waits.length, list, event));
  }

  @Override
  public long copy(
      long queue, long from, long fromOffset, long to, long toOffset, long size, long[] waits) {
    return enqueue(
        "clEnqueueCopyBuffer",
        waits,
        (list, event) ->
            CL10.nclEnqueueCopyBuffer(
                queue, from, to, fromOffset, toOffset, size, waits.length, list, event));
  }

  @Override
  public long fill(long queue, long buffer, long offset, long size, byte[] pattern, long[] waits) {
    return enqueue(
        "clEnqueueFillBuffer",
        waits,
        (list, event) ->
            CL12.nclEnqueueFillBuffer(
                queue,
                buffer,
                copyOf(pattern, stack),
                pattern.length,
                offset,
                size,
                waits.length,
                list,
                event));
  }

  @Override
  public long launch(long queue, long kernel, Grid grid, long[] waits) {
    return enqueue(
        "clEnqueueNDRangeKernel",
        waits,
        (list, event) ->
            CL10.nclEnqueueNDRangeKernel(
                queue,
                kernel,
                grid.size.length,
                pointers(grid.offset),
                pointers(grid.size),
                pointers(grid.group),
                waits.length,
                list,
                event));
  }

  @Override
  public long mark(long queue, long[] waits) {
    return waits.length == 0
        ? enqueue(
            "clEnqueueMarkerWithWaitList",
            waits,
            (list, event) -> CL12.nclEnqueueMarkerWithWaitList(queue, 0, NULL, event))
        : enqueue(
            "clEnqueueBarrierWithWaitList",
            waits,
            (list, event) -> CL12.nclEnqueueBarrierWithWaitList(queue, waits.length, list, event));
  }

  @Override
  public void setBuffer(long kernel, int index, long buffer) {
    try (MemoryStack frame = stack.push()) {
      check(
          CL10.nclSetKernelArg(kernel, index, Pointer.POINTER_SIZE, frame.npointer(buffer)),
          "clSetKernelArg");
    }
  }

  @Override
  public void setValue(long kernel, int index, byte[] value) {
    try (MemoryStack frame = stack.push()) {
      check(
          CL10.nclSetKernelArg(kernel, index, value.length, copyOf(value, frame)),
          "clSetKernelArg");
    }
  }

  @Override
  public void setLocal(long kernel, int index, long size) {
    check(CL10.nclSetKernelArg(kernel, index, size, NULL), "clSetKernelArg");
  }

  @Override
  public void flush(long queue) {
    check(CL10.clFlush(queue), "clFlush");
  }

  @Override
  public int status(long event) {
    return new Info(
            "clGetEventInfo",
            (name, size, value, returned) ->
                CL10.nclGetEventInfo(event, name, size, value, returned))
        .asInt(CL10.CL_EVENT_COMMAND_EXECUTION_STATUS);
  }

  @Override
  public long startNanos(long event) {
    return profileOf(event).asLong(CL10.CL_PROFILING_COMMAND_START);
  }

  @Override
  public long endNanos(long event) {
    return profileOf(event).asLong(CL10.CL_PROFILING_COMMAND_END);
  }

  @Override
  public Alarm newAlarm(Runnable task) {
    return new LwjglAlarm(task);
  }

  private static Info profileOf(long event) {
    return new Info(
        "clGetEventProfilingInfo",
        (name, size, value, returned) ->
            CL10.nclGetEventProfilingInfo(event, name, size, value, returned));
  }

  private long enqueue(String function, long[] waits, Enqueue call) {
    try (MemoryStack frame = stack.push()) {
      long event = frame.npointer(NULL);
      check(call.run(pointers(waits), event), function);
      return MemoryUtil.memGetAddress(event);
    }
  }

  /** OpenCL wants a null pointer for an empty list. */
  private long pointers(long[] values) {
    return values.length == 0 ? NULL : stack.pointers(values).address();
  }

  /** Aligned for the widest type, in case a driver reads it as one. */
  private static long copyOf(byte[] value, MemoryStack frame) {
    long address = frame.nmalloc(WIDEST_TYPE, value.length);
    MemoryUtil.memCopy(value, address);
    return address;
  }

  private interface Enqueue {
    int run(long waitList, long event);
  }
}
