package dev.fenceline.device.opencl;

import static dev.fenceline.device.opencl.OpenClException.check;
import static org.lwjgl.system.MemoryUtil.NULL;

import java.util.function.LongToIntFunction;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL12;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.Pointer;

/** {@link QueueCalls}, on the real driver. */
final class LwjglQueues implements QueueCalls {
  private static final int NOT_BLOCKING = CL10.CL_FALSE;
  private static final int WIDEST_TYPE = 128;

  /** Only the worker's calls use this. */
  private final MemoryStack stack = MemoryStack.create();

  @Override
  public long write(long queue, long buffer, long offset, long size, long address) {
    return enqueue(
        "clEnqueueWriteBuffer",
        event ->
            CL10.nclEnqueueWriteBuffer(
                queue, buffer, NOT_BLOCKING, offset, size, address, 0, NULL, event));
  }

  @Override
  public long read(long queue, long buffer, long offset, long size, long address) {
    return enqueue(
        "clEnqueueReadBuffer",
        event ->
            CL10.nclEnqueueReadBuffer(
                queue, buffer, NOT_BLOCKING, offset, size, address, 0, NULL, event));
  }

  @Override
  public long copy(long queue, long from, long fromOffset, long to, long toOffset, long size) {
    return enqueue(
        "clEnqueueCopyBuffer",
        event ->
            CL10.nclEnqueueCopyBuffer(queue, from, to, fromOffset, toOffset, size, 0, NULL, event));
  }

  @Override
  public long fill(long queue, long buffer, long offset, long size, byte[] pattern) {
    return enqueue(
        "clEnqueueFillBuffer",
        event ->
            CL12.nclEnqueueFillBuffer(
                queue,
                buffer,
                copyOf(pattern, stack),
                pattern.length,
                offset,
                size,
                0,
                NULL,
                event));
  }

  @Override
  public long launch(long queue, long kernel, Grid grid) {
    return enqueue(
        "clEnqueueNDRangeKernel",
        event ->
            CL10.nclEnqueueNDRangeKernel(
                queue,
                kernel,
                grid.size.length,
                pointers(grid.offset),
                pointers(grid.size),
                pointers(grid.group),
                0,
                NULL,
                event));
  }

  @Override
  public long mark(long queue) {
    return enqueue(
        "clEnqueueMarkerWithWaitList",
        event -> CL12.nclEnqueueMarkerWithWaitList(queue, 0, NULL, event));
  }

  @Override
  public long barrier(long queue, long awaited) {
    return enqueue(
        "clEnqueueBarrierWithWaitList",
        event -> CL12.nclEnqueueBarrierWithWaitList(queue, 1, stack.npointer(awaited), event));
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
  public int waitFor(long event) {
    try (MemoryStack frame = MemoryStack.stackPush()) {
      int code = CL10.nclWaitForEvents(1, frame.npointer(event));
      if (code != WAIT_FAILED) {
        check(code, "clWaitForEvents");
      }
      return code;
    }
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
  public Alarm newAlarm(Listener listener) {
    return new LwjglAlarm(listener);
  }

  private static Info profileOf(long event) {
    return new Info(
        "clGetEventProfilingInfo",
        (name, size, value, returned) ->
            CL10.nclGetEventProfilingInfo(event, name, size, value, returned));
  }

  private long enqueue(String function, LongToIntFunction call) {
    try (MemoryStack frame = stack.push()) {
      long event = frame.npointer(NULL);
      check(call.applyAsInt(event), function);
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
}
