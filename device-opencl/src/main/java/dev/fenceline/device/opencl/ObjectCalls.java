package dev.fenceline.device.opencl;

import java.util.List;

/** The calls that make, describe and count references to objects. A build takes long. */
interface ObjectCalls {
  enum Type {
    CONTEXT,
    QUEUE,
    BUFFER,
    PROGRAM,
    KERNEL,
    EVENT
  }

  record QueueFacts(long context, long device, boolean isInOrder, boolean isProfiled) {}

  record MemoryFacts(long context, boolean isBuffer, long size) {}

  List<DeviceInfo> devices();

  DeviceInfo describeDevice(long device);

  long createContext(DeviceInfo device);

  /** Makes an in-order command queue with profiling. */
  long createQueue(long context, long device);

  QueueFacts describeQueue(long queue);

  long createBuffer(long context, long size);

  long createSubBuffer(long buffer, long offset, long size);

  /** A buffer in host memory that the driver can pin. */
  long createHostBuffer(long context, long size);

  /** Maps all of a buffer, on a queue that has no other work, and returns its address. */
  long map(long queue, long buffer, long size);

  void unmap(long queue, long buffer, long address);

  MemoryFacts describeMemory(long memory);

  long createProgram(long context, String source);

  long createProgramFromBinary(long context, long device, byte[] binary);

  /** Returns the binary of a program that has been built for the device. */
  byte[] binaryOf(long program, long device);

  void build(long program, long device, String options);

  String buildLog(long program, long device);

  List<String> kernelNames(long program);

  long createKernel(long program, String name);

  List<Parameter> parameters(long kernel);

  /** The local memory that a kernel declares, in bytes, while it has no argument set. */
  long localBytes(long kernel, long device);

  void retain(Type type, long handle);

  void release(Type type, long handle);
}
