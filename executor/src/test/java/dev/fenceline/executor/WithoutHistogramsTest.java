package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.device.sed.SedConfig;
import dev.fenceline.device.sed.SedDevice;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(Rig.HOST_ONLY)
@Tag(Rig.LENGTHY)
class WithoutHistogramsTest {
  @Test
  void queuesWorkAndWhatNeedsTheLibrarySaysWhatToAdd() throws Exception {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.contains("HdrHistogram")) {
        path.add(Path.of(entry).toUri().toURL());
      }
    }
    try (URLClassLoader loader =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Callable<?> program =
          (Callable<?>) loader.loadClass(Program.class.getName()).getConstructor().newInstance();

      assertThat(program.call().toString())
          .contains(
              "IllegalStateException: recordLatencies() needs HdrHistogram: add org.hdrhistogram",
              "IllegalStateException: the timed-output model needs HdrHistogram: add");
    }
  }

  public static final class Program implements Callable<List<Throwable>> {
    @Override
    public List<Throwable> call() throws InterruptedException {
      try (WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(1))) {
        SoftwareQueue<Runnable> queue = executor.newQueue("q");
        queue.enqueue(() -> {});
        queue.synchronize();
        return List.of(
            catchThrowable(() -> executor.queue("timed").recordLatencies()),
            catchThrowable(() -> SedDevice.stepped(SedConfig.of("shutter"))));
      }
    }
  }
}
