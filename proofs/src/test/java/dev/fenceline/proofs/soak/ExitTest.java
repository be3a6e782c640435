package dev.fenceline.proofs.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.proofs.ChildJvm;
import java.nio.file.Path;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExitTest {
  @Test
  void aCloseInAShutdownHookWaitsForEveryContinuationButTheOneThatExits(@TempDir Path folder)
      throws Exception {
    ChildJvm.Result result = new ChildJvm(folder).run(Program.class);

    assertThat(result.passed()).as(result.output()).isTrue();
    assertThat(result.output()).contains("replied");
  }

  static final class Program {
    public static void main(String[] args) {
      WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(1));
      Runtime.getRuntime().addShutdownHook(new Thread(executor::close));
      Timeline go = Timeline.create("go");
      SoftwareQueue<Runnable> queue = executor.newQueue("q");
      queue.waitFor(go.at(1));
      Future<?> unusedExit = queue.record().toCompletableFuture().thenRun(() -> System.exit(0));
      Future<?> unusedReply =
          queue.record().toCompletableFuture().thenRun(() -> System.out.println("replied"));
      go.signal(1);
    }
  }
}
