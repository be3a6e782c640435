package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.queues.SystemParker;
import org.junit.jupiter.api.Test;

class WorkerTest {
  private long now = 1_000;
  private int served;
  private final Worker worker = new Worker(() -> now, SystemParker.INSTANCE);
  private final Worker.Job job = worker.newJob(this::serve);

  @Test
  void aDutyIsServedAgainExactlyWhenItsDelayHasPassed() {
    assertThat(worker.step()).isEqualTo(100);

    now += 99;
    assertThat(worker.step()).isOne();
    assertThat(served).isOne();

    now += 1;
    assertThat(worker.step()).isEqualTo(100);
    assertThat(served).isEqualTo(2);
  }

  @Test
  void aWakeUpMakesItDueAtOnceAndSaysWhetherTheWorkerGoesOn() {
    worker.step();
    assertThat(job.isWoken()).isFalse();

    assertThat(job.wake()).isTrue();
    assertThat(job.isWoken()).isTrue();
    worker.step();
    assertThat(served).isEqualTo(2);

    worker.stop();
    assertThat(job.isStopping()).isTrue();
    assertThat(job.wake()).isFalse();
  }

  private long serve() {
    served++;
    return 100;
  }
}
