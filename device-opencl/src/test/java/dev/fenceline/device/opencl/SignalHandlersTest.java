package dev.fenceline.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A driver installs its handlers once in a process, so each case has a JVM of its own. */
@EnabledOnOs(OS.LINUX)
class SignalHandlersTest {
  private static final int TERMINATED = 128 + 15;

  private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void javaKeepsItsExceptionsItsCollectionsAndItsHooksAndAKernelMayDivideByZero(
      boolean throwsThroughout) throws Exception {
    assertEndsByItsSignal(program(throwsThroughout, /* divisor= */ 0));
  }

  @Test
  void withLibjsigTheDriverKeepsItsHandlersTooSoThatAKernelMayDivideByZero() throws Exception {
    // PoCL hides that fault only on its own threads, and its basic device has none.
    int divisor = "basic".equals(System.getenv("POCL_DEVICES")) ? 1 : 0;
    ProcessBuilder program = program(/* throwsThroughout= */ true, divisor);
    program
        .environment()
        .merge(
            "LD_PRELOAD",
            JAVA_HOME.resolve("lib/libjsig.so").toString(),
            (others, jsig) -> jsig + ":" + others);
    assertEndsByItsSignal(program);
  }

  private static ProcessBuilder program(boolean throwsThroughout, int divisor) {
    Installed.open(1).close();
    ProcessBuilder program =
        new ProcessBuilder(
            JAVA_HOME.resolve("bin/java").toString(),
            // The optimizing compiler would replace the signals with tests.
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Program.class.getName(),
            String.valueOf(throwsThroughout),
            String.valueOf(divisor));
    // This JVM has set them for itself.
    program
        .environment()
        .keySet()
        .removeAll(List.of("POCL_SIGFPE_HANDLER", "CL_DISABLE_STACK_TRACE"));
    return program;
  }

  private void assertEndsByItsSignal(ProcessBuilder program) throws Exception {
    Path output = folder.resolve("output");
    Process jvm =
        program
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(jvm.waitFor(50, TimeUnit.SECONDS)).isTrue();
      assertThat(Files.readString(output)).contains("the hook ran");
      assertThat(jvm.exitValue()).isEqualTo(TERMINATED);
    } finally {
      jvm.destroyForcibly();
    }
  }

  /** Uses a driver, relies on each signal that the JVM handles, and ends by a SIGTERM. */
  static final class Program {
    static volatile int zero;
    static volatile int[] nothing;
    static volatile int sink;

    private Program() {}

    public static void main(String[] args) throws Exception {
      Thread.setDefaultUncaughtExceptionHandler(
          (thread, thrown) -> {
            System.out.println(thrown);
            Runtime.getRuntime().halt(1);
          });
      Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("the hook ran")));
      if (Boolean.parseBoolean(args[0])) {
        CountDownLatch underWay = new CountDownLatch(1);
        new Thread(
                () -> {
                  while (true) {
                    throwAndCatch();
                    underWay.countDown();
                  }
                })
            .start();
        underWay.await();
      }
      OpenClDevice device = OpenClDevice.withQueues(1);
      try (WorkExecutor<ClCommand> executor = WorkExecutor.create(device);
          ClBuffer cell = device.allocate(8)) {
        SoftwareQueue<ClCommand> queue = executor.newQueue("q");
        for (int round = 0; round < 2; round++) {
          throwAndCatch();
          int value = (int) System.nanoTime(); // No driver has this source in its cache.
          IntBuffer result = Installed.ints(0, 0);
          try (ClProgram program =
              device.build(
                  "kernel void k(global int* x, int by) { x[0] = "
                      + value
                      + "; x[1] = 7 / by; }")) {
            throwAndCatch();
            queue.enqueue(program.kernel("k").launch(Grid.of(1), cell, Integer.parseInt(args[1])));
          }
          queue.enqueue(cell.read(result));
          queue.synchronize();
          assertThat(result.get(0)).isEqualTo(value);
          System.gc();
        }
      }
      throwAndCatch();
      new ProcessBuilder("sh", "-c", "kill " + ProcessHandle.current().pid()).start();
      new CountDownLatch(1).await();
    }

    private static void throwAndCatch() {
      try {
        throw new AssertionError("7 / 0 gave " + 7 / zero);
      } catch (ArithmeticException expected) {
        sink = 1;
      }
      try {
        throw new AssertionError("null has the length " + nothing.length);
      } catch (NullPointerException expected) {
        sink = 2;
      }
    }
  }
}
