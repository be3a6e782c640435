package dev.fenceline.device.opencl;

import dev.fenceline.queues.Text;
import java.util.List;
import org.lwjgl.opencl.CL;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.Library;
import org.lwjgl.system.Platform;

/**
 * Loads the system's OpenCL loader into LWJGL. Left alone, LWJGL asks for {@code libOpenCL.so},
 * which only development packages have; on a miss it prints advice of its own, and its {@code CL}
 * class is unusable from then on. So this class finds the library first, and prints nothing.
 */
final class Loader {
  private static final String INSTALL =
      "install an OpenCL loader and your GPU's driver, or for the CPU on Debian and Ubuntu:"
          + " apt install ocl-icd-libopencl1 pocl-opencl-icd";

  /** Guarded by the class. */
  private static boolean probed;

  private Loader() {}

  static synchronized void load() {
    try {
      initialize();
    } catch (LinkageError unusable) {
      throw OpenClException.of(
          ErrorNames.PLATFORM_NOT_FOUND,
          "since LWJGL has failed to load an OpenCL library: call OpenClDevice.list() before any other use of it, and name only an OpenCL loader in org.lwjgl.opencl.libname",
          unusable);
    }
  }

  private static void initialize() {
    try {
      Library.initialize();
    } catch (LinkageError missing) {
      throw OpenClException.of(
          ErrorNames.PLATFORM_NOT_FOUND,
          "since LWJGL could not load its own library: add org.lwjgl:lwjgl with this system's natives classifier",
          missing);
    }
    JvmSignalHandlers.askDriversToInstallNone();
    JvmSignalHandlers.restoreAfterRunning(Loader::createFunctions);
    JvmSignalHandlers.letKernelsDivideByZero();
  }

  /** LWJGL lists the platforms as it does this, which loads every driver. */
  private static void createFunctions() {
    if (Configuration.OPENCL_EXPLICIT_INIT.get(false) && isCreated()) {
      return; // The host runtime has chosen a library.
    }
    if (!probed) {
      Configuration.OPENCL_LIBRARY_NAME.set(findLibrary());
      probed = true;
    }
    if (!isCreated()) {
      CL.create();
    }
  }

  static OpenClException noPlatform(String why) {
    return OpenClException.of(ErrorNames.PLATFORM_NOT_FOUND, "since " + why + ": " + INSTALL, null);
  }

  /** Unless it is told not to, the class creates itself at this first use. */
  private static boolean isCreated() {
    try {
      CL.getICD();
      return true;
    } catch (IllegalStateException notYet) {
      return false;
    }
  }

  private static String findLibrary() {
    List<String> names = candidates();
    return names.stream()
        .filter(Loader::canLoad)
        .findFirst()
        .orElseThrow(
            () -> noPlatform("the library " + Text.quote(names.get(0)) + " cannot be loaded"));
  }

  private static List<String> candidates() {
    String chosen = Configuration.OPENCL_LIBRARY_NAME.get();
    if (chosen != null) {
      return List.of(chosen);
    }
    return switch (Platform.get()) {
      case LINUX, FREEBSD -> List.of("libOpenCL.so.1", "libOpenCL.so");
      case MACOSX -> List.of("/System/Library/Frameworks/OpenCL.framework/Versions/Current/OpenCL");
      case WINDOWS -> List.of("OpenCL");
    };
  }

  /**
   * A fallback is what keeps LWJGL silent. The library stays loaded, as it is about to be anyway.
   */
  private static boolean canLoad(String name) {
    try {
      Library.loadNative(
          Loader.class,
          "org.lwjgl.opencl",
          null,
          () -> {
            throw new UnsatisfiedLinkError(name);
          },
          name);
      return true;
    } catch (UnsatisfiedLinkError missing) {
      return false;
    }
  }
}
