package dev.fenceline.device.opencl;

import dev.fenceline.queues.Text;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One device of an installed driver, from {@link OpenClDevice#list}. Immutable.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class DeviceInfo {
  /** A kind of processor, in the order that {@link OpenClDevice#withQueues(int)} prefers. */
  public enum Type {
    /** A graphics processor. */
    GPU,
    /** A dedicated accelerator. */
    ACCELERATOR,
    /** The host's own cores. */
    CPU,
    /** Any other kind. */
    OTHER
  }

  record Names(String device, String platform, String version, String driver) {}

  record Limits(long memory, long largestBuffer, long localMemory, long tickNanos, int alignment) {}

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

  /** {@return its {@code cl_device_id}} */
  public long handle() {
    return handle;
  }

  /** {@return what kind of processor it is} */
  public Type type() {
    return type;
  }

  /** {@return the name that its driver gives it} */
  public String name() {
    return names.device;
  }

  /** {@return the name of its platform, which as a rule says whose driver it is} */
  public String platform() {
    return names.platform;
  }

  /** {@return the OpenCL version that it reports, such as {@code OpenCL 3.0 CUDA}} */
  public String version() {
    return names.version;
  }

  /** {@return the driver's own version} */
  public String driverVersion() {
    return names.driver;
  }

  /** {@return its global memory} */
  public long memoryBytes() {
    return limits.memory;
  }

  /** {@return the bytes of which the offset of a {@link ClBuffer#slice} must be a multiple} */
  public int sliceAlignment() {
    return limits.alignment;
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
