package dev.fenceline.device.opencl;

import static org.lwjgl.system.MemoryUtil.NULL;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.lwjgl.BufferUtils;
import org.lwjgl.system.JNI;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.Platform;
import org.lwjgl.system.linux.DynamicLinkLoader;

/**
 * Keeps the JVM's signal handlers in force on Linux. The JVM needs them for null checks, division
 * by zero, safepoints and shutdown hooks. Drivers that are built on LLVM replace them as they load,
 * make a context or compile.
 *
 * <p>Any thread may call any method, once LWJGL has loaded its own library.
 */
final class JvmSignalHandlers {
  /** PoCL 3 and Intel's CPU runtime read these from the environment. */
  private static final List<Switch> SWITCHES =
      List.of(new Switch("POCL_SIGFPE_HANDLER", "0"), new Switch("CL_DISABLE_STACK_TRACE", "1"));

  private record Switch(String name, String value) {}

  private static final int LAST_SIGNAL = 31;
  private static final int SIGFPE = 8;
  private static final int SIGXCPU = 24;
  private static final long SIG_DFL = 0;

  private static final String LLVM_SET_INTERRUPT_FUNCTION =
      "_ZN4llvm3sys20SetInterruptFunctionEPFvvE";
  private static final int LLVM_TRIES = 10_000;
  private static final int BUILD_TRIES = 8;

  /** Set by the first thread that builds. */
  private static final AtomicBoolean HAS_BUILT = new AtomicBoolean();

  /**
   * Room for a {@code struct sigaction}, which starts with its handler and is otherwise only
   * copied.
   */
  private static final int ACTION_BYTES = 256;

  /**
   * With libjsig the JVM keeps its handlers, and passes the signals that it does not own to a
   * driver's.
   */
  private static final boolean IS_NEEDED =
      Platform.get() == Platform.LINUX && function("JVM_begin_signal_setting") == NULL;

  private static final long SIGACTION = IS_NEEDED ? function("sigaction") : NULL;

  // Guarded by the class.
  private static final ByteBuffer SAVED =
      BufferUtils.createByteBuffer((LAST_SIGNAL + 1) * ACTION_BYTES);
  private static int callsUnderWay;
  private static boolean handlesDivisions;

  /** What a driver has installed for each signal that had no handler. Guarded by the class. */
  private static final long[] DRIVER_HANDLERS = new long[LAST_SIGNAL + 1];

  private JvmSignalHandlers() {}

  /**
   * Call this before a driver loads. Restoring a handler leaves a moment in which another thread
   * can meet the driver's, and a switch does not. A value that the user has set stands.
   */
  static void askDriversToInstallNone() {
    if (IS_NEEDED) {
      try (MemoryStack stack = MemoryStack.stackPush()) {
        for (Switch each : SWITCHES) {
          JNI.invokePPI(
              MemoryUtil.memAddress(stack.UTF8(each.name)),
              MemoryUtil.memAddress(stack.UTF8(each.value)), /* overwrite */
              0,
              function("setenv"));
        }
      }
    }
  }

  /**
   * Makes a build, and returns its error code. A signal that races with the preempting can leave
   * LLVM ready to install its handlers after all, so a build whose files it has deleted is made
   * again.
   */
  static int restoreAfterBuild(Supplier<Integer> build, Supplier<String> log) {
    if (!HAS_BUILT.getAndSet(true)) {
      preemptLlvm();
    }
    int code = restoreAfter(build);
    for (int tries = 1;
        IS_NEEDED
            && code != 0
            && tries < BUILD_TRIES
            && log.get().contains("unable to rename temporary");
        tries++) {
      forgetHandlerOf(SIGXCPU);
      preemptLlvm();
      code = restoreAfter(build);
    }
    return code;
  }

  /** Gives a signal that a driver has taken its default action again. */
  private static synchronized void forgetHandlerOf(int signal) {
    if (handlerOf(signal) == DRIVER_HANDLERS[signal]) {
      try (MemoryStack stack = MemoryStack.stackPush()) {
        JNI.invokePPI(signal, stack.ncalloc(Long.BYTES, 1, ACTION_BYTES), NULL, SIGACTION);
      }
    }
  }

  /**
   * PoCL's LLVM installs its handlers as it compiles, unless it believes that it has. If any Java
   * thread then meets one, it deletes the compiler's files, and LLVM forgets its handlers until the
   * next build. So have it install them now, in a call that takes microseconds, and then put the
   * JVM's handlers back without its knowing.
   */
  private static void preemptLlvm() {
    long pocl = findPocl();
    long install = pocl == NULL ? NULL : DynamicLinkLoader.dlsym(pocl, LLVM_SET_INTERRUPT_FUNCTION);
    // A signal in those microseconds makes LLVM remove all its handlers, as this one's shows.
    for (int i = 0;
        install != NULL && i < LLVM_TRIES && (i == 0 || handlerOf(SIGXCPU) == SIG_DFL);
        i++) {
      restoreAfterRunning(() -> JNI.invokePV(NULL, install));
    }
  }

  /**
   * Call this once the drivers have loaded. PoCL's kernels rely on a handler that it no longer has,
   * so a {@link DivisionHandler} takes its place. That joins the handlers to restore, since the one
   * in force during a driver call may be the driver's.
   */
  static synchronized void letKernelsDivideByZero() {
    if (handlesDivisions
        || Platform.getArchitecture() != Platform.Architecture.X64
        || findPocl() == NULL) {
      return;
    }
    handlesDivisions = true;
    long jvm = function("JVM_handle_linux_signal");
    save();
    long action = savedAction(SIGFPE);
    long previous = MemoryUtil.memGetAddress(action);
    long handler = jvm == NULL ? NULL : DivisionHandler.create(previous, jvm);
    MemoryUtil.memPutAddress(action, handler == NULL ? previous : handler);
    restore();
  }

  /** NULL unless PoCL has been loaded and the handlers are this class's to keep. */
  private static long findPocl() {
    return IS_NEEDED
        ? DynamicLinkLoader.dlopen(
            "libpocl.so.2", DynamicLinkLoader.RTLD_LAZY | DynamicLinkLoader.RTLD_NOLOAD)
        : NULL;
  }

  /** Makes a driver call, and then puts back each handler that it replaced. */
  static <T> T restoreAfter(Supplier<T> call) {
    if (!IS_NEEDED) {
      return call.get();
    }
    save();
    try {
      return call.get();
    } finally {
      restore();
    }
  }

  static void restoreAfterRunning(Runnable call) {
    restoreAfter(
        () -> {
          call.run();
          return call;
        });
  }

  /** While another call is under way, the handlers in force may be a driver's. */
  private static synchronized void save() {
    if (callsUnderWay++ == 0) {
      for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
        JNI.invokePPI(signal, NULL, savedAction(signal), SIGACTION);
      }
    }
  }

  /**
   * A signal that had no handler is not the JVM's. It stays with whoever takes it, now or later.
   */
  private static synchronized void restore() {
    callsUnderWay--;
    for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
      long saved = MemoryUtil.memGetAddress(savedAction(signal));
      if (saved != SIG_DFL && saved != DRIVER_HANDLERS[signal]) {
        JNI.invokePPI(signal, savedAction(signal), NULL, SIGACTION);
      }
    }
    for (int signal = 1;
        signal <= LAST_SIGNAL;
        signal++) { // This comes second, since it is not urgent.
      if (MemoryUtil.memGetAddress(savedAction(signal)) == SIG_DFL) {
        DRIVER_HANDLERS[signal] = handlerOf(signal);
      }
    }
  }

  private static long handlerOf(int signal) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      long action = stack.ncalloc(Long.BYTES, 1, ACTION_BYTES);
      JNI.invokePPI(signal, NULL, action, SIGACTION);
      return MemoryUtil.memGetAddress(action);
    }
  }

  private static long savedAction(int signal) {
    return MemoryUtil.memAddress(SAVED, signal * ACTION_BYTES);
  }

  /** Looks among all that the process has loaded. */
  private static long function(String name) {
    return DynamicLinkLoader.dlsym(
        DynamicLinkLoader.ndlopen(NULL, DynamicLinkLoader.RTLD_LAZY), name);
  }
}
