package dev.fenceline.device.opencl;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Text;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kernel of a {@link ClProgram}, which it lives as long as. Any threads may launch it at once:
 * each hardware queue has a {@code cl_kernel} of its own, whose arguments only its worker sets.
 *
 * <p>No method blocks.
 */
public final class ClKernel {
  private final Resource program;
  private final String name;
  private final long[] byHardwareQueue;
  final List<Parameter> parameters;
  private final int bufferCount;

  /** The local memory that the device has, less what the kernel declares. */
  private final long spareLocalBytes;

  /**
   * The caller must hold the program and its context. If no parameters are given, this asks the
   * driver for them.
   */
  ClKernel(Resource program, String name, @Nullable List<Parameter> known) {
    Context context = program.context;
    this.program = program;
    this.name = name;
    this.byHardwareQueue = new long[context.queues.size()];
    for (int i = 0; i < byHardwareQueue.length; i++) {
      byHardwareQueue[i] = context.objects.createKernel(program.handle, name);
      program.own(ObjectCalls.Type.KERNEL, byHardwareQueue[i]);
    }
    this.parameters = known != null ? known : context.objects.parameters(byHardwareQueue[0]);
    this.bufferCount = (int) parameters.stream().filter(Parameter::isBuffer).count();
    this.spareLocalBytes =
        context.device.limits.localMemory()
            - context.objects.localBytes(byHardwareQueue[0], context.device.handle());
  }

  /** {@return its name in the source} */
  public String name() {
    return name;
  }

  /**
   * Makes a command that runs this kernel, with the arguments as they are now. Never blocks.
   *
   * @param grid its work-items. With none, the command does nothing.
   * @param arguments a {@link ClBuffer} or null for each global or constant pointer, a {@link
   *     LocalMemory} for a local one, and the Java number of the same size and kind for a scalar. A
   *     vector, or a type of the program's own, is the remaining bytes of a {@link
   *     java.nio.ByteBuffer} in native order, which are copied.
   * @return the command
   * @throws IllegalArgumentException if they do not match the kernel's parameters, or need more
   *     local memory than there is, or the grid has 2^32 work-groups or more
   * @throws IllegalStateException if the program or a buffer is closed
   */
  public ClCommand launch(Grid grid, @Nullable Object... arguments) {
    requireNonNull(grid, "grid is null").requireLaunchable();
    if (requireNonNull(arguments, "arguments is null: for one null buffer, pass (ClBuffer) null")
            .length
        != parameters.size()) {
      throw new IllegalArgumentException(
          "%s cannot take %d arguments: give one for each of %s"
              .formatted(this, arguments.length, parameters));
    }
    Parameter.Argument[] captured = new Parameter.Argument[arguments.length];
    Resource[] used = new Resource[bufferCount + 1];
    Arrays.fill(used, program); // It also stands in for each null buffer.
    long localBytes = 0;
    for (int i = 0, buffers = 0; i < captured.length; i++) {
      Object argument = arguments[i];
      captured[i] = capture(i, argument);
      if (argument instanceof ClBuffer buffer) {
        used[buffers++] = buffer.resource;
      } else if (argument instanceof LocalMemory local) {
        localBytes += local.bytes;
      }
    }
    requireLocalRoom(localBytes);
    return new ClCommand(
        name, grid.isEmpty() ? IssuedCommand::mark : issued -> issue(issued, grid, captured), used);
  }

  @Override
  public String toString() {
    return "kernel " + Text.quote(name);
  }

  private void issue(IssuedCommand issued, Grid grid, Parameter.Argument[] arguments) {
    long kernel = byHardwareQueue[issued.queue.index];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i].set(issued.calls(), kernel, i);
    }
    try {
      issued.endWith(issued.calls().launch(issued.queue.handle, kernel, grid));
    } catch (OpenClException refusal) {
      throw refusal.followedBy(" with " + grid);
    }
  }

  private Parameter.Argument capture(int index, @Nullable Object value) {
    Parameter parameter = parameters.get(index);
    Parameter.Argument argument = parameter.capture(value);
    if (argument == null) {
      throw new IllegalArgumentException(
          "argument %d of %s, %s, cannot be %s: %s"
              .formatted(index, this, parameter, Values.describe(value), parameter.remedy()));
    }
    return argument;
  }

  /** A driver should refuse too much local memory, but PoCL aborts the process instead. */
  private void requireLocalRoom(long asked) {
    if (asked > spareLocalBytes) {
      throw new IllegalArgumentException(
          "%s needs %d bytes more local memory than the device has: declare or ask for less"
              .formatted(this, asked - spareLocalBytes));
    }
  }
}
