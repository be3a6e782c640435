package dev.fenceline.device.opencl;

import dev.fenceline.queues.Text;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One device of an installed driver, from {@link OpenClDevice#list}. Immutable. */
public final class DeviceInfo {
  /** In the order that {@link OpenClDevice#withQueues(int)} prefers. */
  public enum Type {
    GPU,
    ACCELERATOR,
    CPU,
    OTHER
  }

  record Names(String device, String platform, String version, String driver) {}

  record Limits(long memory, long largestBuffer, long localMemory, long tickNanos) {}

  private static final Pattern TOO_OLD = Pattern.compile("OpenCL 1\\.[01]\\b");

  final long platformHandle;
  final Limits limits;
  private final long handle;
  private final Type type;
  private final Names names;

  DeviceInfo(long handle, long platformHandle, Type type, Names names, Limits limits) {
    this.handle = handle;
    this.platformHandle = platformHandle;
    this.type = type;
    this.names = names;
    this.limits = limits;
  }

  /** Its {@code cl_device_id}. */
  public long handle() {
    return handle;
  }

  /** What kind of processor it is. */
  public Type type() {
    return type;
  }

  /** The name that its driver gives it. */
  public String name() {
    return names.device;
  }

  /** The name of its platform, which as a rule says whose driver it is. */
  public String platform() {
    return names.platform;
  }

  /** Such as {@code OpenCL 3.0 CUDA}. */
  public String version() {
    return names.version;
  }

  /** The driver's own version. */
  public String driverVersion() {
    return names.driver;
  }

  /** Its global memory. */
  public long memoryBytes() {
    return limits.memory;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DeviceInfo that && handle == that.handle;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(handle);
  }

  @Override
  public String toString() {
    return "%s %s of %s %s"
        .formatted(type, Text.quote(name()), Text.escape(platform()), Text.escape(driverVersion()));
  }

  /** An older driver lacks functions that the loader would call all the same. */
  boolean isRecentEnough() {
    return !TOO_OLD.matcher(version()).lookingAt();
  }
}
