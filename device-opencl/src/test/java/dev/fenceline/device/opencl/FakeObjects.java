package dev.fenceline.device.opencl;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.lwjgl.BufferUtils;
import org.lwjgl.system.MemoryUtil;

/** The objects of a strict driver. Where a real one may crash or leak, this notes a breach. */
final class FakeObjects implements ObjectCalls {
  static final long DEVICE = 7;

  final List<String> breaches = new CopyOnWriteArrayList<>();
  final ThreadLocal<Boolean> isInCallback = ThreadLocal.withInitial(() -> false);
  final Map<Long, QueueFacts> queues = new ConcurrentHashMap<>();
  volatile String version = "OpenCL 1.2 fake";

  private final Map<Long, ByteBuffer> mappings = new ConcurrentHashMap<>();
  private final Map<Long, Type> types = new HashMap<>();
  private final Map<Long, Integer> references = new HashMap<>();
  private final Map<String, Integer> skips = new HashMap<>();
  private final Map<String, Integer> refusals = new HashMap<>();
  private long lastHandle = 100;

  static DeviceInfo device(long handle, DeviceInfo.Type type, String version) {
    return new DeviceInfo(
        handle,
        1,
        type,
        new DeviceInfo.Names("fake", "strict", version, "1"),
        new DeviceInfo.Limits(1 << 20, 1 << 20, 1024, 1, 16));
  }

  /** One call of that name fails, after some have succeeded. */
  synchronized void refuse(String call, int after, int code) {
    skips.put(call, after);
    refusals.put(call, code);
  }

  /** Every call begins here. */
  synchronized void enter(String call, long... handles) {
    require(!isInCallback.get(), call + " inside a callback");
    for (long handle : handles) {
      require(isLive(handle), call + " on a released " + types.get(handle));
    }
    if (skips.containsKey(call) && skips.merge(call, -1, Integer::sum) < 0) {
      skips.remove(call);
      OpenClException.check(refusals.get(call), call);
    }
  }

  void require(boolean holds, String breach) {
    if (!holds) {
      breaches.add(breach);
    }
  }

  synchronized long make(Type type) {
    types.put(++lastHandle, type);
    references.put(lastHandle, 1);
    return lastHandle;
  }

  synchronized boolean isLive(long handle) {
    return references.containsKey(handle);
  }

  /** One entry for each reference that has not been released. */
  synchronized List<Type> live() {
    return references.entrySet().stream()
        .flatMap(entry -> Collections.nCopies(entry.getValue(), types.get(entry.getKey())).stream())
        .toList();
  }

  long makeQueue(QueueFacts facts) {
    long queue = make(Type.QUEUE);
    queues.put(queue, facts);
    return queue;
  }

  @Override
  public List<DeviceInfo> devices() {
    return List.of(describeDevice(DEVICE));
  }

  @Override
  public DeviceInfo describeDevice(long device) {
    return device(device, DeviceInfo.Type.GPU, version);
  }

  @Override
  public long createContext(DeviceInfo device) {
    return make(Type.CONTEXT);
  }

  @Override
  public long createQueue(long context, long device) {
    enter("createQueue", context);
    return makeQueue(new QueueFacts(context, device, true, true));
  }

  @Override
  public QueueFacts describeQueue(long queue) {
    return queues.get(queue);
  }

  @Override
  public long createBuffer(long context, long size) {
    enter("createBuffer", context);
    return make(Type.BUFFER);
  }

  @Override
  public long createSubBuffer(long buffer, long offset, long size) {
    enter("createSubBuffer", buffer);
    return make(Type.BUFFER);
  }

  @Override
  public long createHostBuffer(long context, long size) {
    return createBuffer(context, size);
  }

  @Override
  public long map(long queue, long buffer, long size) {
    enter("map", queue, buffer);
    mappings.put(buffer, BufferUtils.createByteBuffer((int) size));
    return MemoryUtil.memAddress(mappings.get(buffer));
  }

  @Override
  public void unmap(long queue, long buffer, long address) {
    enter("unmap", queue, buffer);
    require(mappings.remove(buffer) != null, "unmapped twice");
  }

  @Override
  public long createProgramFromBinary(long context, long device, byte[] binary) {
    require(Arrays.equals(binary, new byte[] {1, 2, 3}), "another binary than it gave");
    return createProgram(context, "");
  }

  @Override
  public byte[] binaryOf(long program, long device) {
    enter("binaryOf", program);
    return new byte[] {1, 2, 3};
  }

  @Override
  public MemoryFacts describeMemory(long memory) {
    throw new UnsupportedOperationException("adopting a buffer is tested on the real driver");
  }

  @Override
  public long createProgram(long context, String source) {
    enter("createProgram", context);
    return make(Type.PROGRAM);
  }

  @Override
  public void build(long program, long device, String options) {
    enter("build", program);
  }

  @Override
  public String buildLog(long program, long device) {
    return "line 1\n\u001b[31mline 2";
  }

  @Override
  public List<String> kernelNames(long program) {
    return List.of("note");
  }

  @Override
  public long createKernel(long program, String name) {
    enter("createKernel", program);
    return make(Type.KERNEL);
  }

  @Override
  public List<Parameter> parameters(long kernel) {
    enter("parameters", kernel);
    return List.of(
        new Parameter("cells", "int*", Parameter.Space.BUFFER),
        new Parameter("number", "int", Parameter.Space.VALUE));
  }

  @Override
  public long localBytes(long kernel, long device) {
    return 0;
  }

  @Override
  public synchronized void retain(Type type, long handle) {
    enter("retain", handle);
    references.computeIfPresent(handle, (key, count) -> count + 1);
  }

  @Override
  public synchronized void release(Type type, long handle) {
    enter("release", handle);
    require(!mappings.containsKey(handle), "released a buffer that is mapped");
    require(types.get(handle) == type, "released a " + types.get(handle) + " as a " + type);
    references.computeIfPresent(handle, (key, count) -> count == 1 ? null : count - 1);
  }
}
