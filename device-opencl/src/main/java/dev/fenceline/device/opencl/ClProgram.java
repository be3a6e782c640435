package dev.fenceline.device.opencl;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Bounds;
import dev.fenceline.queues.Text;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.lwjgl.opencl.CL10;

/**
 * OpenCL C, built for one {@link OpenClDevice}. Any thread may call any method.
 *
 * <p>None waits for a command.
 */
public final class ClProgram implements AutoCloseable {
  /** Has the driver describe each kernel's parameters. */
  private static final String ARGUMENT_INFO = "-cl-kernel-arg-info ";

  /** The options pass through LWJGL's stack of 64 KiB, at up to three bytes for each character. */
  private static final int LONGEST_OPTIONS = 16_384;

  /** PoCL crashes on these. */
  private static final Pattern UNFINISHED = Pattern.compile("(^|\\s)-[DI]\\s*$");

  private static final int MOST_NAMED = 16;

  private final Resource resource;
  private final List<String> names;

  /** Added to by any thread that holds the resource. */
  private final Map<String, ClKernel> kernels = new ConcurrentHashMap<>();

  /** Null unless it was loaded. A driver need not describe the parameters of such a program. */
  private final @Nullable Map<String, List<Parameter>> savedParameters;

  private ClProgram(Resource resource, @Nullable Map<String, List<Parameter>> savedParameters) {
    this.resource = resource;
    this.savedParameters = savedParameters;
    this.names = resource.context.objects.kernelNames(resource.handle);
  }

  static ClProgram load(Context context, byte[] bytes) {
    ProgramBinary saved =
        ProgramBinary.read(requireNonNull(bytes, "binary is null"), context.device);
    long handle =
        context.objects.createProgramFromBinary(
            context.handle, context.device.handle(), saved.code);
    return finish(context, handle, "", saved.parameters);
  }

  static ClProgram build(Context context, String source, String options) {
    if (requireNonNull(source, "source is null")
        .isEmpty()) { // A length of 0 would mean "read up to a NUL".
      throw new IllegalArgumentException("the source is empty: give the text of a program");
    }
    Bounds.require(
        "the length of the build options",
        requireNonNull(options, "options is null").length(),
        0,
        LONGEST_OPTIONS);
    if (UNFINISHED.matcher(options).find()) {
      throw new IllegalArgumentException(
          "the build options %s end where a name or a folder is due: complete or drop the last"
              .formatted(Text.quote(options)));
    }
    return finish(context, context.objects.createProgram(context.handle, source), options, null);
  }

  private static ClProgram finish(
      Context context,
      long handle,
      String options,
      @Nullable Map<String, List<Parameter>> parameters) {
    Resource resource = context.add(ObjectCalls.Type.PROGRAM, handle, "a program");
    try {
      compile(context, handle, options);
      return new ClProgram(resource, parameters);
    } catch (RuntimeException | Error e) {
      resource.close();
      throw e;
    } finally {
      Reference.reachabilityFence(resource);
    }
  }

  /**
   * {@return the kernel of that name, which is made at the first call}
   *
   * @param name its name in the source
   * @throws IllegalArgumentException if there is none
   * @throws IllegalStateException if the program is closed
   */
  public ClKernel kernel(String name) {
    if (!names.contains(requireNonNull(name, "name is null"))) {
      throw new IllegalArgumentException(
          "the program has no kernel %s: use one of [%s]"
              .formatted(Text.quote(name), Text.list(names, MOST_NAMED)));
    }
    return holding(() -> kernelOf(name));
  }

  /**
   * Returns the program as bytes, to keep in a cache and give to {@link OpenClDevice#load}. It
   * blocks while the driver compiles whatever it has put off.
   *
   * @return the driver's binary, with its kernels' parameters, the device's name and a checksum
   * @throws IllegalStateException if the program is closed
   * @throws OpenClException if the driver has no binary
   */
  public byte[] binary() {
    return holding(
        () -> {
          Context context = resource.context;
          Map<String, List<Parameter>> parameters = new TreeMap<>();
          names.forEach(name -> parameters.put(name, kernelOf(name).parameters));
          byte[] code = context.objects.binaryOf(resource.handle, context.device.handle());
          if (code.length == 0) {
            throw OpenClException.of(
                CL10.CL_INVALID_BINARY,
                "since the driver has none for " + this + ": keep its source",
                null);
          }
          return new ProgramBinary(parameters, code).write(context.device);
        });
  }

  /**
   * {@return its {@code cl_program}, which is valid while it is open and reachable}
   *
   * @throws IllegalStateException if it is closed
   */
  public long handle() {
    resource.requireOpen();
    return resource.handle;
  }

  /** Refuses further launches, and frees the program once those already enqueued are over. */
  @Override
  public void close() {
    resource.close();
  }

  @Override
  public String toString() {
    return "a program with the kernels [" + Text.list(names, MOST_NAMED) + "]";
  }

  private ClKernel kernelOf(String name) {
    return kernels.computeIfAbsent(
        name,
        key ->
            new ClKernel(resource, key, savedParameters == null ? null : savedParameters.get(key)));
  }

  private <T> T holding(Supplier<T> call) {
    resource.hold();
    try {
      return resource.context.use(call);
    } finally {
      resource.drop();
    }
  }

  private static void compile(Context context, long program, String options) {
    try {
      context.objects.build(program, context.device.handle(), ARGUMENT_INFO + options);
    } catch (OpenClException failure) {
      String log = context.objects.buildLog(program, context.device.handle());
      throw failure.followedBy(
          ", with the options "
              + Text.quote(options)
              + ". The compiler's log:"
              + log.lines()
                  .map(line -> "\n  " + Text.escape(line.replace('\t', ' ')))
                  .collect(Collectors.joining()));
    }
  }
}
