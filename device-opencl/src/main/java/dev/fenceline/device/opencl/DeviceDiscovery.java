package dev.fenceline.device.opencl;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.CL10;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;

/** Asks the real drivers what devices they have. */
final class DeviceDiscovery {

  private DeviceDiscovery() {}

  /** One platform's broken driver does not hide the others' devices. */
  static List<DeviceInfo> list() {
    List<DeviceInfo> devices = new ArrayList<>();
    for (long platform : handles("clGetPlatformIDs", CL10::nclGetPlatformIDs)) {
      try {
        handles(
                "clGetDeviceIDs",
                (most, found, count) ->
                    CL10.nclGetDeviceIDs(platform, CL10.CL_DEVICE_TYPE_ALL, most, found, count))
            .forEach(device -> devices.add(describe(device)));
      } catch (OpenClException broken) {
        Log.warn("an OpenCL platform could not list its devices", broken);
      }
    }
    return devices;
  }

  static DeviceInfo describe(long device) {
    Info info = Info.of("clGetDeviceInfo", CL10::nclGetDeviceInfo, device);
    long platform = info.asPointer(CL10.CL_DEVICE_PLATFORM);
    Info platformInfo = Info.of("clGetPlatformInfo", CL10::nclGetPlatformInfo, platform);
    return new DeviceInfo(
        device,
        platform,
        typeOf(info.asLong(CL10.CL_DEVICE_TYPE)),
        new DeviceInfo.Names(
            info.asString(CL10.CL_DEVICE_NAME),
            platformInfo.asString(CL10.CL_PLATFORM_NAME),
            info.asString(CL10.CL_DEVICE_VERSION),
            info.asString(CL10.CL_DRIVER_VERSION)),
        new DeviceInfo.Limits(
            info.asLong(CL10.CL_DEVICE_GLOBAL_MEM_SIZE),
            info.asLong(CL10.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            info.asLong(CL10.CL_DEVICE_LOCAL_MEM_SIZE),
            info.asPointer(CL10.CL_DEVICE_PROFILING_TIMER_RESOLUTION),
            Math.max(1, info.asInt(CL10.CL_DEVICE_MEM_BASE_ADDR_ALIGN) / Byte.SIZE)));
  }

  private static DeviceInfo.Type typeOf(long bits) {
    if ((bits & CL10.CL_DEVICE_TYPE_GPU) != 0) {
      return DeviceInfo.Type.GPU;
    }
    if ((bits & CL10.CL_DEVICE_TYPE_ACCELERATOR) != 0) {
      return DeviceInfo.Type.ACCELERATOR;
    }
    return (bits & CL10.CL_DEVICE_TYPE_CPU) != 0 ? DeviceInfo.Type.CPU : DeviceInfo.Type.OTHER;
  }

  private static List<Long> handles(String function, Listing listing) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      IntBuffer count = stack.callocInt(1);
      int code = listing.list(0, MemoryUtil.NULL, MemoryUtil.memAddress(count));
      if (code != ErrorNames.PLATFORM_NOT_FOUND && code != CL10.CL_DEVICE_NOT_FOUND) {
        OpenClException.check(code, function);
      }
      if (code != CL10.CL_SUCCESS || count.get(0) == 0) {
        return List.of();
      }
      PointerBuffer found = stack.mallocPointer(count.get(0));
      OpenClException.check(
          listing.list(found.capacity(), found.address(), MemoryUtil.NULL), function);
      return IntStream.range(0, found.capacity()).mapToObj(found::get).toList();
    }
  }

  private interface Listing {
    int list(int most, long found, long count);
  }
}
