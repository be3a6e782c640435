package dev.fenceline.device.opencl;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Custodian;
import dev.fenceline.device.Device;
import dev.fenceline.device.HardwareQueue;
import dev.fenceline.device.Host;
import dev.fenceline.device.Trait;
import dev.fenceline.device.clock.ClockDomain;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * An OpenCL device whose hardware queues are in-order command queues. Give it to an executor, which
 * calls the methods of {@link Device} and closes it. Any thread may call the others.
 *
 * <p>An error as the driver takes a command fails that command's queue, under its error policy. A
 * command that the driver takes and then fails loses the device.
 *
 * <p>Its methods call the driver, and take as long as that does. Only {@link #close} waits for
 * commands.
 */
public final class OpenClDevice implements Device<ClCommand> {
  /** NTP may slew the host's clock by 500 ppm, and OpenCL promises nothing of the device's. */
  private static final double DRIFT_BOUND_PPM = 1000;

  private static final AtomicLong SERIALS = new AtomicLong();

  private final Context context;
  private final ClockDomain clock;
  private final CommandQueues queues;

  OpenClDevice(Context context) {
    this(context, DrainAtClose.PATIENCE);
  }

  OpenClDevice(Context context, Duration patience) {
    this.context = context;
    long tickNanos = Math.max(1, Math.min(1_000_000_000, context.device.limits.tickNanos()));
    this.clock =
        ClockDomain.of(
            "opencl-" + SERIALS.incrementAndGet(), Duration.ofNanos(tickNanos), DRIFT_BOUND_PPM);
    this.queues = new CommandQueues(context, patience);
  }

  /**
   * {@return the devices of all installed drivers: at least one}
   *
   * @throws OpenClException if there is no loader or no device. It says what to install.
   */
  public static List<DeviceInfo> list() {
    List<DeviceInfo> devices = Driver.load().objects().devices();
    if (devices.isEmpty()) {
      throw Loader.noPlatform("no OpenCL driver has a device");
    }
    return List.copyOf(devices);
  }

  /**
   * Like {@link #withQueues(int, DeviceInfo)}, on the first GPU, or else accelerator, or else CPU.
   *
   * @param count the number of command queues, from 1 to 256
   * @return a device for one executor
   * @throws OpenClException as {@link #list} does
   * @throws IllegalArgumentException if the count is out of range
   */
  public static OpenClDevice withQueues(int count) {
    Contexts.requireQueueCount(count);
    return withQueues(count, preferredOf(list()));
  }

  /**
   * Makes a context with 1 to 256 command queues.
   *
   * @param count the number of command queues, from 1 to 256
   * @param device one of those from {@link #list}
   * @return a device for one executor
   * @throws IllegalArgumentException if the count is out of range, or the device is older than
   *     OpenCL 1.2
   * @throws OpenClException if the driver refuses
   */
  public static OpenClDevice withQueues(int count, DeviceInfo device) {
    Contexts.requireQueueCount(count);
    return new OpenClDevice(
        Contexts.create(Driver.load(), requireNonNull(device, "device is null"), count));
  }

  /**
   * Uses a host runtime's {@code cl_context} and 1 to 256 of its {@code cl_command_queue}s. It
   * retains them until it closes, and leaves the runtime's own references alone. The runtime may go
   * on using them. As in C, a handle must be a live one of that type.
   *
   * @param context a {@code cl_context}
   * @param commandQueues in-order {@code cl_command_queue}s of that context
   * @return a device for one executor
   * @throws IllegalArgumentException if a queue is out of order, given twice, or of another context
   *     or device
   * @throws OpenClException if the driver refuses
   */
  public static OpenClDevice adopt(long context, long... commandQueues) {
    Contexts.requireHandle("the context", context);
    Contexts.requireQueueCount(requireNonNull(commandQueues, "commandQueues is null").length);
    return new OpenClDevice(Contexts.adopt(Driver.load(), context, commandQueues.clone()));
  }

  /** {@return what it runs on} */
  public DeviceInfo info() {
    return context.device;
  }

  /**
   * {@return its {@code cl_context}, which is valid until it closes}
   *
   * @throws IllegalStateException if it has
   */
  public long context() {
    return context.use(() -> context.handle);
  }

  /**
   * Makes a buffer, whose contents are undefined. A driver may put off finding the memory until the
   * first command that uses it.
   *
   * @param bytes its size
   * @return the buffer
   * @throws IllegalArgumentException unless the size is from 1 to the device's largest buffer
   * @throws IllegalStateException if the device is closed
   * @throws OpenClException if the driver refuses, or if its buffers would have more than the
   *     device's memory
   */
  public ClBuffer allocate(long bytes) {
    return context.use(() -> ClBuffer.allocate(context, bytes));
  }

  /**
   * Makes pinned host memory, whose contents are undefined.
   *
   * @param bytes its size
   * @return the buffer
   * @throws IllegalArgumentException unless the size is from 1 to the device's largest buffer
   * @throws IllegalStateException if the device is closed
   * @throws OpenClException if the driver refuses
   */
  public PinnedBuffer allocatePinned(long bytes) {
    return context.use(() -> PinnedBuffer.allocate(context, bytes));
  }

  /**
   * {@return the bytes of the buffers that it has allocated and not yet freed} A closed buffer
   * counts for as long as a command or a slice holds it. Adopted and pinned buffers do not count.
   */
  public long bytesInUse() {
    return context.bytesInUse();
  }

  /**
   * Uses a host runtime's {@code cl_mem}, which it retains until the result is closed.
   *
   * @param memory a {@code cl_mem} of this device's context
   * @return the buffer
   * @throws IllegalArgumentException if that is no buffer, or of another context
   * @throws IllegalStateException if the device is closed
   */
  public ClBuffer adoptBuffer(long memory) {
    return context.use(() -> ClBuffer.adopt(context, memory));
  }

  /**
   * Like {@link #build(String, String)}, with no options.
   *
   * @param source the program's text
   * @return the program
   * @throws OpenClException if the build fails, with the compiler's log in its message
   * @throws IllegalStateException if the device is closed
   */
  public ClProgram build(String source) {
    return build(source, "");
  }

  /**
   * Compiles OpenCL C, and blocks until that is done.
   *
   * @param source the program's text
   * @param options for the compiler, such as {@code -DSIZE=4}
   * @return the program
   * @throws OpenClException if the build fails, with the compiler's log in its message
   * @throws IllegalStateException if the device is closed
   */
  public ClProgram build(String source, String options) {
    return context.use(() -> ClProgram.build(context, source, options));
  }

  /**
   * Makes a program from what {@link ClProgram#binary} has returned, with no compiler. A binary is
   * machine code, so load only what you would run.
   *
   * @param binary that of a device with the same name and driver version
   * @return the program
   * @throws IllegalArgumentException if it is damaged, or of another device or driver: build it
   *     from its source again
   * @throws OpenClException if the driver refuses it
   * @throws IllegalStateException if the device is closed
   */
  public ClProgram load(byte[] binary) {
    return context.use(() -> ClProgram.load(context, binary));
  }

  @Override
  public int queueCount() {
    return context.queues.size();
  }

  @Override
  public Set<Trait> traits() {
    Set<Trait> traits = EnumSet.of(Trait.IN_ORDER, Trait.DEVICE_WAITS, Trait.SUBMIT_MAY_BLOCK);
    if (context.device.type() == DeviceInfo.Type.CPU) {
      traits.add(Trait.SHARES_HOST_CORES);
    }
    return traits;
  }

  /** The profiling clock. Its stated drift bound is 1,000 parts per million. */
  @Override
  public Optional<ClockDomain> clock() {
    return Optional.of(clock);
  }

  @Override
  public Optional<String> whyUntimed(int hardwareQueue) {
    return context.queues.get(hardwareQueue).isProfiled()
        ? Optional.empty()
        : Optional.of(
            "adopted command queue "
                + hardwareQueue
                + " has no profiling: make it with CL_QUEUE_PROFILING_ENABLE");
  }

  @Override
  public Optional<Custodian<ClCommand>> custodian() {
    return Optional.of(new Custody(context));
  }

  @Override
  public List<HardwareQueue<ClCommand>> start(Host host) {
    return queues.start(host);
  }

  /** Does nothing, since OpenCL cannot take back a command. */
  @Override
  public void abort() {}

  /**
   * Blocks until the driver has ended the commands that it has, and releases the device with all
   * its buffers and programs. A user needs this only for a device that no executor has; an executor
   * that is still running loses its device. It may be called again.
   *
   * @throws IllegalStateException inside a command, or if, after a failure, some commands neither
   *     run nor end for 30 seconds
   */
  @Override
  public void close() {
    queues.close();
  }

  @Override
  public String toString() {
    return "OpenClDevice[" + context.device + ", " + queueCount() + " queues]";
  }

  static DeviceInfo preferredOf(List<DeviceInfo> devices) {
    return Collections.min(
        devices,
        Comparator.comparing((DeviceInfo device) -> !device.isRecentEnough())
            .thenComparing(DeviceInfo::type));
  }

  private record Custody(Context context) implements Custodian<ClCommand> {
    @Override
    public void hold(ClCommand command) {
      command.hold(context);
    }

    @Override
    public void drop(ClCommand command) {
      command.drop();
    }
  }
}
