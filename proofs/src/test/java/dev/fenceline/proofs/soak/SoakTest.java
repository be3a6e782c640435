package dev.fenceline.proofs.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.proofs.ChildJvm;
import dev.fenceline.proofs.Twin;
import dev.fenceline.proofs.Twins;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(value = 2, unit = TimeUnit.HOURS)
class SoakTest {
  /** {@code -Dsoak=N} sets it. */
  private static final long LONG = Long.getLong("soak", 100_000_000);

  private static final long BRIEF = 10_000_000;

  @TempDir Path folder;

  @Test
  @Tag("stress")
  void aLongSoak() throws Exception {
    assertPasses(soak(new ChildJvm(folder), LONG));
  }

  @Test
  @Tag("stress")
  @EnabledOnOs(value = OS.LINUX, disabledReason = "it needs taskset")
  void aSoakOnOneCore() throws Exception {
    ChildJvm.Result result =
        soak(new ChildJvm(folder).under("taskset", "-c", anAllowedCore()), LONG / 2);

    assertPasses(result);
    assertThat(result.output()).contains("processors 1,");
  }

  @Test
  @Tag("slow")
  void aBriefSoak() throws Exception {
    assertPasses(soak(new ChildJvm(folder), BRIEF));
  }

  static List<Arguments> controls() {
    return List.of(
        arguments(Twins.FAILURE_SWALLOWED, "G7: a command ran behind a failure"),
        arguments(Twins.CLOSED_QUEUES_KEPT, "G8: the heap grows"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("controls")
  @Tag("stress")
  void aBrokenTwinIsCaught(Twin twin, String breach) throws Exception {
    ChildJvm.Result result = soak(twin.compileInto(folder), 3 * BRIEF);

    assertThat(result.passed()).isFalse();
    assertThat(result.output()).contains(breach);
  }

  @Test
  @Tag("slow")
  void tenThousandExecutorsLeaveNoThread() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    AtomicInteger ran = new AtomicInteger();
    int returned = 0;
    for (int i = 0; i < 10_000; i++) {
      try (WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(2))) {
        SoftwareQueue<Runnable> queue = executor.newQueue("queue");
        queue.enqueue(ran::incrementAndGet);
        returned += i % 4 == 0 ? executor.abort().size() : 0;
      }
    }

    await()
        .untilAsserted(
            () ->
                assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> thread.getName().startsWith("fenceline"))
                    .isSubsetOf(before));
    assertThat(ran.get() + returned).isEqualTo(10_000);
  }

  private static ChildJvm.Result soak(ChildJvm jvm, long commands) throws Exception {
    return jvm.withOptions("-Xmx128m", "-XX:+ExitOnOutOfMemoryError")
        .run(Soak.class, Long.toString(commands));
  }

  private static void assertPasses(ChildJvm.Result result) {
    System.out.print(result.output());
    assertThat(result.passed()).as(result.output()).isTrue();
    assertThat(result.output()).contains("soak passed").doesNotContainPattern("[A-Z]: 0\\R");
  }

  private static String anAllowedCore() throws IOException {
    return Files.readString(Path.of("/proc/self/status"))
        .replaceAll("(?s).*Cpus_allowed_list:\\s*(\\d+).*", "$1");
  }
}
