package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.SystemParker;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a batch promises its device, and what it refuses, as a slice and as a driver's batch. */
class BatchContractTest {
  @RegisterExtension final Rig rig = new Rig();

  private SteppedExecutor<Runnable> stepped;
  private SoftwareQueue<Runnable> queue;

  @ParameterizedTest
  @EnumSource
  void sequencesRiseByOne(DeviceKind kind) {
    start(kind);
    List<Long> sequences = new ArrayList<>();
    stepped.hardware(0).onAccepted = batch -> sequences.add(batch.sequence());
    for (int i = 0; i < 3; i++) {
      queue.enqueue(Rig.NO_OP);
      stepped.runDry();
    }

    assertThat(sequences).containsExactly(1L, 2L, 3L);
  }

  @ParameterizedTest
  @EnumSource
  void itCannotBeCompletedWithCommandsLeft(DeviceKind kind) {
    start(kind);
    queue.enqueue(Rig.NO_OP);

    assertThatIllegalStateException()
        .isThrownBy(offered()::completed)
        .withMessageContaining("0 of its 1 commands");
  }

  @Test
  void norCanItBeConsumed() {
    start(DeviceKind.TIMED);
    queue.enqueue(Rig.NO_OP);

    assertThatIllegalStateException()
        .isThrownBy(offered()::consumed)
        .withMessageContaining("0 of its 1 commands");
  }

  @ParameterizedTest
  @EnumSource
  void itRefusesEveryReportOnceCompleted(DeviceKind kind) {
    start(kind);
    queue.enqueue(Rig.NO_OP);
    Batch<Runnable> batch = offered();
    batch.next();
    batch.completed();

    List<Runnable> reports =
        List.of(
            batch::consumed,
            batch::completed,
            () -> batch.stamped(1),
            () -> batch.failed(0, new Error()));
    for (Runnable report : reports) {
      assertThatIllegalStateException()
          .isThrownBy(report::run)
          .withMessageContaining("after completed()");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"INLINE", "CALLER_DISPATCHED"})
  void aTimestampThatFailsLosesItsReadingAndNothingElse(DeviceKind kind) throws Exception {
    start(kind);
    TimedEvent event = queue.recordTimed();
    Batch<Runnable> batch = offered();
    Error cause = new Error("no profiling");

    batch.failed(0, cause);
    batch.completed();

    queue.synchronize();
    assertThatIllegalStateException().isThrownBy(event::timestamp).withCause(cause);
  }

  @Test
  void aCommandThatASliceGaveOutBehindAFailureIsInDoubt() {
    start(DeviceKind.INLINE);
    queue.enqueueAll(List.of(Rig.NO_OP, Rig.NO_OP));
    Batch<Runnable> batch = offered();
    batch.next();
    batch.next();

    batch.failed(0, new Error());
    batch.completed();

    assertThat(queue.stats().inDoubt()).isOne();
  }

  private void start(DeviceKind kind) {
    stepped = SteppedExecutor.ofTasks(kind, 1, SystemParker.INSTANCE);
    queue = stepped.executor.queue("q").exclusive().open();
  }

  private Batch<Runnable> offered() {
    stepped.answerSignals();
    return stepped.hardware(0).batches.remove();
  }

  @Test
  void itIsTracedOnlyIfItsExecutorIs() {
    start(DeviceKind.INLINE);
    queue.enqueue(Rig.NO_OP);

    assertThat(offered().isTraced()).isFalse();
  }
}
