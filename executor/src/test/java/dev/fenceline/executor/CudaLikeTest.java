package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.cuda.CudaLikeDevice;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What only a driver like CUDA's does. The scenarios that all devices share run on it as well. */
class CudaLikeTest {
  @RegisterExtension final Rig rig = new Rig();

  private final WorkExecutor<Runnable> executor = rig.build(rig.builder(new CudaLikeDevice(2)));

  @Test
  void anEventCompletesWhileTheWorkerIsBlockedInALaunch() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").exclusive().open();

    Gate slow = rig.hold(queue);
    Event event = queue.record();
    queue.enqueue(rig.gate());
    IntStream.range(0, 100).forEach(i -> queue.enqueue(Rig.NO_OP));
    Rig.until(this::isAWorkerBlockedInTheDriver);

    slow.open();

    event.synchronize();
    Rig.until(this::isAWorkerBlockedInTheDriver);
  }

  @Test
  void aFaultPoisonsEveryQueueAndLeavesLaunchedCommandsInDoubt() throws Exception {
    SoftwareQueue<Runnable> faulty = executor.queue("faulty").exclusive().open();
    SoftwareQueue<Runnable> innocent = executor.newQueue("innocent");
    faulty.enqueue(Rig.NO_OP);
    Event earlier = faulty.record();
    earlier.synchronize();
    Gate running = rig.hold(innocent);
    Gate gate = rig.hold(faulty);
    faulty.enqueue(Rig.throwing(new Error("out of bounds")));
    IntStream.range(0, 100).forEach(i -> faulty.enqueue(rig.step("behind the fault")));
    Rig.until(this::isAWorkerBlockedInTheDriver);

    gate.open();

    assertThat(Rig.failureOf(faulty::synchronize)).hasRootCauseMessage("ILLEGAL_ADDRESS");
    assertThat(Rig.failureOf(innocent::synchronize)).hasRootCauseMessage("ILLEGAL_ADDRESS");
    earlier.synchronize();
    Event reusable = innocent.record().settled();
    assertThat(reusable.isComplete()).isFalse();
    running.open();
    reusable.synchronize();
    faulty.record().settled().synchronize();
    assertThat(rig.ran).isEmpty();
    assertThat(innocent.stats().inDoubt()).isOne();
    // The gate is in doubt too, unless a poll saw it end before the fault.
    assertThat(faulty.stats().inDoubt() + faulty.stats().skipped()).isBetween(101L, 102L);
  }

  @Test
  void aCancelSkipsWhatTheDriverDoesNotHaveYet() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").exclusive().open();
    Gate gate = rig.hold(queue);
    IntStream.range(0, 100).forEach(i -> queue.enqueue(rig.step("launched")));
    Rig.until(this::isAWorkerBlockedInTheDriver);

    queue.cancel();
    gate.open();

    assertThat(Rig.failureOf(queue::synchronize)).hasCauseInstanceOf(CancellationException.class);
    assertThat(rig.ran).hasSize(4); // Three beside the gate in the stream, and the blocked launch.
    assertThat(queue.stats().skipped()).isEqualTo(96);
  }

  @Test
  void anAbortReturnsWhatTheDriverDoesNotHaveYet() throws Exception {
    SoftwareQueue<Runnable> queue = executor.queue("q").exclusive().open();
    Gate gate = rig.hold(queue);
    IntStream.range(0, 100).forEach(i -> queue.enqueue(rig.step("launched")));
    Rig.until(this::isAWorkerBlockedInTheDriver);

    assertThat(executor.abort()).hasSize(96);
    executor.close();
    gate.open();

    queue.record().settled().synchronize();
    assertThat(rig.ran).hasSize(4);
  }

  private boolean isAWorkerBlockedInTheDriver() {
    return rig.threads.stream()
        .map(Thread::getStackTrace)
        .anyMatch(stack -> isIn(stack, "launch") && isIn(stack, "wait"));
  }

  private static boolean isIn(StackTraceElement[] stack, String method) {
    return Stream.of(stack).anyMatch(frame -> frame.getMethodName().equals(method));
  }
}
