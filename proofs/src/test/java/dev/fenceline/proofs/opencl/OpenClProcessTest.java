package dev.fenceline.proofs.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThatCode;

import dev.fenceline.device.opencl.OpenClDevice;
import dev.fenceline.device.opencl.OpenClException;
import dev.fenceline.proofs.ChildJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only a JVM of its own can show of the OpenCL device. */
@EnabledOnOs(OS.LINUX)
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class OpenClProcessTest {
  @TempDir Path folder;

  @Test
  void withNoLoaderOneMessageSaysWhatToInstall() throws Exception {
    ChildJvm jvm = quietJvm().withOptions("-Dorg.lwjgl.opencl.libname=libNoSuchLoader.so.1");

    assertThat(jvm.run(Listing.class).output().lines())
        .hasSize(2)
        .allSatisfy(
            line ->
                assertThat(line)
                    .contains(
                        "'libNoSuchLoader.so.1'",
                        "apt install ocl-icd-libopencl1 pocl-opencl-icd"));
  }

  @Test
  void aLibraryThatIsNoLoaderIsNamedAsTheCause() throws Exception {
    ChildJvm jvm = quietJvm().withOptions("-Dorg.lwjgl.opencl.libname=libm.so.6");

    assertThat(jvm.run(Listing.class).output().lines())
        .hasSize(2)
        .allSatisfy(line -> assertThat(line).contains("org.lwjgl.opencl.libname"));
  }

  @Test
  void withNoPlatformOneMessageSaysWhatToInstall() throws Exception {
    assumeThatCode(OpenClDevice::list).doesNotThrowAnyException();
    Path noDrivers = Files.createDirectory(folder.resolve("vendors"));
    ChildJvm jvm =
        quietJvm().under("env", "-u", "OCL_ICD_FILENAMES", "OCL_ICD_VENDORS=" + noDrivers);

    assertThat(jvm.run(Listing.class).output().lines())
        .hasSize(2)
        .allSatisfy(
            line -> assertThat(line).contains("no OpenCL driver has a device", "pocl-opencl-icd"));
  }

  /** The second row shows that a leak of events would be seen. */
  @Tag("slow")
  @ParameterizedTest
  @CsvSource({"1000000, false, -16, 16", "200000, true, 16, 4096"})
  void aMillionLaunchesLeaveNativeMemoryFlat(
      String launches, String leaks, long leastMiB, long mostMiB) throws Exception {
    assumeThatCode(OpenClDevice::list).doesNotThrowAnyException();
    // A heap that is all resident, and no second compiler, leave the driver's memory as all that
    // can grow.
    ChildJvm.Result result =
        quietJvm()
            .withOptions("-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1")
            .run(ManyLaunches.class, launches, leaks);

    assertThat(result.passed()).as(result.output()).isTrue();
    assertThat(Long.parseLong(result.output().strip()) >> 10).isBetween(leastMiB, mostMiB);
  }

  /** With the flags that the manual gives, so that nothing else is printed. */
  private ChildJvm quietJvm() {
    ChildJvm jvm = new ChildJvm(folder);
    return Runtime.version().feature() < 24
        ? jvm
        : jvm.withOptions(
            "--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow");
  }

  /**
   * Asks twice, since a failure in a class's initializer would answer differently the second time.
   */
  public static final class Listing {
    private Listing() {}

    public static void main(String[] args) {
      for (int i = 0; i < 2; i++) {
        try {
          System.out.println(OpenClDevice.withQueues(1));
        } catch (OpenClException unavailable) {
          System.out.println(unavailable.getMessage());
        }
      }
    }
  }
}
