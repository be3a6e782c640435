package dev.fenceline.device.opencl;

import static java.util.Objects.requireNonNull;

import dev.fenceline.queues.Bounds;
import dev.fenceline.queues.Text;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * OpenCL C, built for one {@link OpenClDevice}. Any thread may call any method.
 *
 * <p>None waits for a command.
 */
public final class ClProgram implements AutoCloseable {
  /** Has the driver describe each kernel's parameters. */
  private static final String ARGUMENT_INFO = "-cl-kernel-arg-info ";

  /** They pass through LWJGL's stack of 64 KiB, at up to three bytes for each character. */
  private static final int LONGEST_OPTIONS = 16_384;

  /** PoCL crashes on these. */
  private static final Pattern UNFINISHED = Pattern.compile("(^|\\s)-[DI]\\s*$");

  private static final int MOST_NAMED = 16;

  private final Resource resource;
  private final List<String> names;

  /** Added to by any thread that holds the resource. */
  private final Map<String, ClKernel> kernels = new ConcurrentHashMap<>();

  private ClProgram(Resource resource) {
    this.resource = resource;
    this.names = resource.context.objects.kernelNames(resource.handle);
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
    long handle = context.objects.createProgram(context.handle, source);
    Resource resource = context.add(ObjectCalls.Type.PROGRAM, handle, "a program");
    try {
      compile(context, handle, options);
      return new ClProgram(resource);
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
    resource.hold();
    try {
      return resource.context.use(
          () -> kernels.computeIfAbsent(name, key -> new ClKernel(resource, key)));
    } finally {
      resource.drop();
    }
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
