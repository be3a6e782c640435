package dev.fenceline.proofs.architecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.fenceline.device.Device;
import dev.fenceline.device.opencl.OpenClDevice;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.queues.Counter;
import java.util.stream.Stream;

/** The compiled classes of the modules that users run. */
final class Shipped {
  static final JavaClasses ALL =
      modulesOf(Counter.class, Device.class, WorkExecutor.class, OpenClDevice.class);

  /** A real driver takes locks of its own, so G9 makes no promise for it. */
  static final JavaClasses WITHOUT_DRIVERS =
      modulesOf(Counter.class, Device.class, WorkExecutor.class);

  private Shipped() {}

  private static JavaClasses modulesOf(Class<?>... members) {
    return new ClassFileImporter()
        .importUrls(
            Stream.of(members)
                .map(member -> member.getProtectionDomain().getCodeSource().getLocation())
                .toList());
  }
}
