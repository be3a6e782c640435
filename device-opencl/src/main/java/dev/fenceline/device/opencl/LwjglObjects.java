package dev.fenceline.device.opencl;

import static dev.fenceline.device.opencl.OpenClException.check;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.opencl.CL11;
import org.lwjgl.opencl.CL12;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;

/** {@link ObjectCalls}, on the real driver. */
final class LwjglObjects implements ObjectCalls {
  @Override
  public List<DeviceInfo> devices() {
    return JvmSignalHandlers.restoreAfter(DeviceDiscovery::list);
  }

  @Override
  public DeviceInfo describeDevice(long device) {
    return DeviceDiscovery.describe(device);
  }

  @Override
  public long createContext(DeviceInfo device) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer properties = stack.pointers(CL10.CL_CONTEXT_PLATFORM, device.platformHandle, 0);
      return JvmSignalHandlers.restoreAfter(
          () ->
              create(
                  "clCreateContext",
                  code ->
                      CL10.clCreateContext(
                          properties, device.handle(), null, MemoryUtil.NULL, code)));
    }
  }

  @Override
  public long createQueue(long context, long device) {
    return create(
        "clCreateCommandQueue",
        code -> CL10.clCreateCommandQueue(context, device, CL10.CL_QUEUE_PROFILING_ENABLE, code));
  }

  @Override
  public QueueFacts describeQueue(long queue) {
    Info info = Info.of("clGetCommandQueueInfo", CL10::nclGetCommandQueueInfo, queue);
    long properties = info.asLong(CL10.CL_QUEUE_PROPERTIES);
    return new QueueFacts(
        info.asPointer(CL10.CL_QUEUE_CONTEXT),
        info.asPointer(CL10.CL_QUEUE_DEVICE),
        (properties & CL10.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0,
        (properties & CL10.CL_QUEUE_PROFILING_ENABLE) != 0);
  }

  @Override
  public long createBuffer(long context, long size) {
    return create(
        "clCreateBuffer", code -> CL10.clCreateBuffer(context, CL10.CL_MEM_READ_WRITE, size, code));
  }

  @Override
  public long createSubBuffer(long buffer, long offset, long size) {
    return create(
        "clCreateSubBuffer",
        code ->
            CL11.nclCreateSubBuffer(
                buffer,
                0,
                CL11.CL_BUFFER_CREATE_TYPE_REGION,
                MemoryStack.stackPointers(offset, size).address(),
                MemoryUtil.memAddress(code)));
  }

  @Override
  public long createHostBuffer(long context, long size) {
    return create(
        "clCreateBuffer",
        code ->
            CL10.clCreateBuffer(
                context, CL10.CL_MEM_READ_WRITE | CL10.CL_MEM_ALLOC_HOST_PTR, size, code));
  }

  @Override
  public long map(long queue, long buffer, long size) {
    return create(
        "clEnqueueMapBuffer",
        code ->
            CL10.nclEnqueueMapBuffer(
                queue,
                buffer,
                CL10.CL_TRUE,
                CL10.CL_MAP_READ | CL10.CL_MAP_WRITE,
                0,
                size,
                0,
                MemoryUtil.NULL,
                MemoryUtil.NULL,
                MemoryUtil.memAddress(code)));
  }

  @Override
  public void unmap(long queue, long buffer, long address) {
    check(
        CL10.nclEnqueueUnmapMemObject(queue, buffer, address, 0, MemoryUtil.NULL, MemoryUtil.NULL),
        "clEnqueueUnmapMemObject");
    check(CL10.clFinish(queue), "clFinish");
  }

  @Override
  public long createProgramFromBinary(long context, long device, byte[] binary) {
    ByteBuffer copy = MemoryUtil.memAlloc(binary.length).put(0, binary);
    try {
      return JvmSignalHandlers.restoreAfter(
          () ->
              create(
                  "clCreateProgramWithBinary",
                  code ->
                      CL10.clCreateProgramWithBinary(
                          context, MemoryStack.stackPointers(device), copy, null, code)));
    } finally {
      MemoryUtil.memFree(copy);
    }
  }

  /** A program has a binary for each device of its context, and a null pointer leaves one out. */
  @Override
  public byte[] binaryOf(long program, long device) {
    int count =
        Info.of("clGetProgramInfo", CL10::nclGetProgramInfo, program)
            .asInt(CL10.CL_PROGRAM_NUM_DEVICES);
    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer devices =
          askProgram(program, CL10.CL_PROGRAM_DEVICES, stack.callocPointer(count));
      int own =
          IntStream.range(0, count).filter(i -> devices.get(i) == device).findAny().orElseThrow();
      long size =
          askProgram(program, CL10.CL_PROGRAM_BINARY_SIZES, stack.callocPointer(count)).get(own);
      ByteBuffer binary = MemoryUtil.memAlloc(Math.toIntExact(size));
      try {
        askProgram(program, CL10.CL_PROGRAM_BINARIES, stack.callocPointer(count).put(own, binary));
        byte[] bytes = new byte[binary.capacity()];
        binary.get(0, bytes);
        return bytes;
      } finally {
        MemoryUtil.memFree(binary);
      }
    }
  }

  @Override
  public MemoryFacts describeMemory(long memory) {
    Info info = Info.of("clGetMemObjectInfo", CL10::nclGetMemObjectInfo, memory);
    return new MemoryFacts(
        info.asPointer(CL10.CL_MEM_CONTEXT),
        info.asInt(CL10.CL_MEM_TYPE) == CL10.CL_MEM_OBJECT_BUFFER,
        info.asPointer(CL10.CL_MEM_SIZE));
  }

  @Override
  public long createProgram(long context, String source) {
    return create(
        "clCreateProgramWithSource", code -> CL10.clCreateProgramWithSource(context, source, code));
  }

  @Override
  public void build(long program, long device, String options) {

    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer devices = stack.pointers(device);
      ByteBuffer text = stack.UTF8(options);
      check(
          JvmSignalHandlers.restoreAfterBuild(
              () -> CL10.clBuildProgram(program, devices, text, null, MemoryUtil.NULL),
              () -> buildLog(program, device)),
          "clBuildProgram");
    }
  }

  @Override
  public String buildLog(long program, long device) {
    return new Info(
            "clGetProgramBuildInfo",
            (name, size, value, returned) ->
                CL10.nclGetProgramBuildInfo(program, device, name, size, value, returned))
        .asString(CL10.CL_PROGRAM_BUILD_LOG);
  }

  @Override
  public List<String> kernelNames(long program) {
    String names =
        Info.of("clGetProgramInfo", CL10::nclGetProgramInfo, program)
            .asString(CL12.CL_PROGRAM_KERNEL_NAMES);
    return names.isEmpty() ? List.of() : List.of(names.split(";"));
  }

  @Override
  public long createKernel(long program, String name) {
    return create(
        "clCreateKernel", code -> CL10.clCreateKernel(program, MemoryStack.stackUTF8(name), code));
  }

  @Override
  public List<Parameter> parameters(long kernel) {
    int count =
        Info.of("clGetKernelInfo", CL10::nclGetKernelInfo, kernel).asInt(CL10.CL_KERNEL_NUM_ARGS);
    return IntStream.range(0, count).mapToObj(index -> parameter(kernel, index)).toList();
  }

  @Override
  public long localBytes(long kernel, long device) {
    return new Info(
            "clGetKernelWorkGroupInfo",
            (name, size, value, returned) ->
                CL10.nclGetKernelWorkGroupInfo(kernel, device, name, size, value, returned))
        .asLong(CL10.CL_KERNEL_LOCAL_MEM_SIZE);
  }

  @Override
  public void retain(Type type, long handle) {
    switch (type) {
      case CONTEXT -> check(CL10.clRetainContext(handle), "clRetainContext");
      case QUEUE -> check(CL10.clRetainCommandQueue(handle), "clRetainCommandQueue");
      case BUFFER -> check(CL10.clRetainMemObject(handle), "clRetainMemObject");
      case PROGRAM -> check(CL10.clRetainProgram(handle), "clRetainProgram");
      case KERNEL -> check(CL10.clRetainKernel(handle), "clRetainKernel");
      case EVENT -> check(CL10.clRetainEvent(handle), "clRetainEvent");
    }
  }

  @Override
  public void release(Type type, long handle) {
    switch (type) {
      case CONTEXT -> check(CL10.clReleaseContext(handle), "clReleaseContext");
      case QUEUE -> check(CL10.clReleaseCommandQueue(handle), "clReleaseCommandQueue");
      case BUFFER -> check(CL10.clReleaseMemObject(handle), "clReleaseMemObject");
      case PROGRAM -> check(CL10.clReleaseProgram(handle), "clReleaseProgram");
      case KERNEL -> check(CL10.clReleaseKernel(handle), "clReleaseKernel");
      case EVENT -> check(CL10.clReleaseEvent(handle), "clReleaseEvent");
    }
  }

  /** PoCL compiles each kernel as it is first asked for a binary. */
  private static PointerBuffer askProgram(long program, int name, PointerBuffer answer) {
    check(
        JvmSignalHandlers.restoreAfter(() -> CL10.clGetProgramInfo(program, name, answer, null)),
        "clGetProgramInfo");
    return answer;
  }

  private static Parameter parameter(long kernel, int index) {
    Info info =
        new Info(
            "clGetKernelArgInfo",
            (name, size, value, returned) ->
                CL12.nclGetKernelArgInfo(kernel, index, name, size, value, returned));
    String type = info.asString(CL12.CL_KERNEL_ARG_TYPE_NAME);
    boolean isOpaque =
        info.asInt(CL12.CL_KERNEL_ARG_ACCESS_QUALIFIER) != CL12.CL_KERNEL_ARG_ACCESS_NONE
            || List.of("sampler_t", "queue_t").contains(type);
    Parameter.Space space =
        switch (info.asInt(CL12.CL_KERNEL_ARG_ADDRESS_QUALIFIER)) {
          case CL12.CL_KERNEL_ARG_ADDRESS_PRIVATE -> Parameter.Space.VALUE;
          case CL12.CL_KERNEL_ARG_ADDRESS_LOCAL -> Parameter.Space.LOCAL;
          default -> Parameter.Space.BUFFER;
        };
    return new Parameter(
        info.asString(CL12.CL_KERNEL_ARG_NAME), type, isOpaque ? Parameter.Space.OPAQUE : space);
  }

  private static long create(String function, ToLongFunction<IntBuffer> call) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      IntBuffer code = stack.callocInt(1);
      long handle = call.applyAsLong(code);
      check(code.get(0), function);
      return handle;
    }
  }
}
