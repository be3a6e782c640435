package dev.fenceline.proofs.architecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import dev.fenceline.device.Device;
import dev.fenceline.device.kit.DeviceConformance;
import dev.fenceline.device.opencl.OpenClDevice;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.queues.Counter;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The compiled classes of the published modules. */
final class Shipped {
  private static final List<Path> PLACES =
      placesOf(
          Counter.class,
          Device.class,
          WorkExecutor.class,
          OpenClDevice.class,
          DeviceConformance.class);

  static final JavaClasses ALL = importFrom(PLACES);

  /** A real driver takes locks of its own, so G9 makes no promise for it. */
  static final JavaClasses WITHOUT_DRIVERS =
      importFrom(placesOf(Counter.class, Device.class, WorkExecutor.class));

  private Shipped() {}

  static Stream<String> exportsToAll() {
    return ModuleFinder.of(PLACES.toArray(Path[]::new)).findAll().stream()
        .flatMap(module -> module.descriptor().exports().stream())
        .filter(export -> !export.isQualified())
        .map(ModuleDescriptor.Exports::source);
  }

  private static JavaClasses importFrom(List<Path> places) {
    return new ClassFileImporter()
        .importLocations(places.stream().map(place -> Location.of(place.toUri())).toList());
  }

  private static List<Path> placesOf(Class<?>... members) {
    return Stream.of(members)
        .map(member -> member.getProtectionDomain().getCodeSource().getLocation())
        .map(url -> Path.of(URI.create(url.toString())))
        .toList();
  }
}
