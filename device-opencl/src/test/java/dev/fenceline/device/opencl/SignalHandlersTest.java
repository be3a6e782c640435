package dev.fenceline.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A driver installs its handlers once in a process, so each case has a JVM of its own. */
@EnabledOnOs(OS.LINUX)
class SignalHandlersTest {
  private static final int TERMINATED = 128 + 15;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void javaKeepsItsExceptionsItsCollectionsAndItsShutdownHooks(
      boolean throwsThroughout, @TempDir Path folder) throws Exception {
    Installed.open(1).close();
    Path output = folder.resolve("output");
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Program.class.getName(),
                String.valueOf(throwsThroughout))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    Process jvm = command.start();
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
          ClBuffer cell = device.allocate(4)) {
        SoftwareQueue<ClCommand> queue = executor.newQueue("q");
        for (int round = 0; round < 2; round++) {
          throwAndCatch();
          int value = (int) System.nanoTime(); // No driver has this source in its cache.
          IntBuffer result = Installed.ints(0);
          try (ClProgram program =
              device.build("kernel void k(global int* x) { *x = " + value + "; }")) {
            throwAndCatch();
            queue.enqueue(program.kernel("k").launch(Grid.of(1), cell));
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
