package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.Priority;
import dev.fenceline.executor.QueueBuilder;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No job waits while a thread is idle, and a job makes way only for work that is waiting. */
class SharedJobsTest {
  private final SteppedExecutor<Runnable> rig = SteppedExecutor.ofHost(2);
  private final SharedJobs<Runnable> jobs = rig.engine.hostContext("a test").jobs();

  /** For each turn, whether the job was asked to make way. */
  private final List<Boolean> wasWanted = new ArrayList<>();

  @Test
  void aThreadThatChoosesItsOwnQueueWakesAnotherForTheJob() {
    Job job = new Job(1);
    SoftwareQueue<Runnable> high =
        rig.executor.queue("high").hardwareQueue(1).priority(Priority.HIGH).open();
    rig.runDry();
    AtomicBoolean wasOtherWoken = new AtomicBoolean();
    high.enqueue(() -> wasOtherWoken.set(rig.runner(0).takeWakeUp()));

    job.request();
    assertThat(rig.runner(0).takeWakeUp()).isFalse();
    rig.runner(1).step();

    assertThat(wasOtherWoken).isTrue();
  }

  @Test
  void soDoesAThreadThatFindsItsTokenTaken() {
    rig.runDry();
    new Job(1).request();
    rig.runner(1).token.takeOrMark();

    assertThat(rig.runner(1).step()).isFalse();

    assertThat(rig.runner(0).takeWakeUp()).isTrue();
  }

  @Test
  void suchAThreadGivesBackTheJobThatItKept() {
    new Job(2).request();
    rig.runner(1).step();
    rig.runner(1).token.takeOrMark();

    assertThat(rig.runner(1).step()).isFalse();
    rig.runner(0).step();

    assertThat(wasWanted).hasSize(2);
  }

  @Test
  void aJobMakesWayWhileAnotherWaitsAndNoLonger() {
    new Job(1).request();
    new Job(1).request();

    rig.runner(0).step();
    rig.runner(0).step();

    assertThat(wasWanted).containsExactly(true, false);
  }

  @Test
  void itMakesWayForAQueueOfItsThreadToo() {
    new Job(1).request();
    rig.open("pinned", 0, 4).enqueue(() -> {});

    rig.runner(0).step();

    assertThat(wasWanted).containsExactly(true);
  }

  @Test
  void aThreadCountsAsReservedFromItsFirstExclusiveQueue() {
    assertThat(rig.runner(0).hasBeenReserved()).isFalse();

    rig.executor.queue("exclusive").hardwareQueue(0).exclusive().open().close();

    assertThat(rig.runner(0).hasBeenReserved()).isTrue();
  }

  @Test
  void aReservedThreadSleepsBesideAJobAndGivesUpTheOneThatItKept() {
    new Job(2).request();
    rig.runner(1).step();
    rig.executor.queue("exclusive").hardwareQueue(1).exclusive().open();

    assertThat(rig.runner(1).step()).isFalse();

    assertThat(rig.runner(1).hasJobsWaiting()).isFalse();
    assertThat(rig.runner(0).hasJobsWaiting()).isTrue();
    assertThat(wasWanted).hasSize(1);
  }

  @Test
  void aThreadMayNotSleepBesideAJobThatNobodyIsReading() {
    HostThread<Runnable> thread = rig.runner(0).hostThread;
    assertThat(thread.tryGoIdle()).isTrue();
    thread.leaveIdle();

    new Job(1).request();

    assertThat(thread.tryGoIdle()).isFalse();
  }

  @Test
  void aJobThatHasWokenAThreadAsksNoOtherToMakeWay() {
    rig.runDry();

    new Job(1).request();

    assertThat(rig.runner(0).hostThread.isWanted()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aNewJobWakesTheThreadWithTheFewestQueues(int busier) {
    rig.open("pinned", busier, 4);
    rig.runDry();

    new Job(1).request();

    assertThat(rig.runner(1 - busier).takeWakeUp()).isTrue();
    assertThat(rig.runner(busier).takeWakeUp()).isFalse();
  }

  @Test
  void aJobWakesTheThreadOfItsLastTurn() {
    Job job = new Job(1);
    job.request();
    rig.runner(0).step();
    rig.runDry();

    job.request();

    assertThat(rig.runner(0).takeWakeUp()).isTrue();
  }

  @Test
  void aJobThatIsPromotedAsksTheThreadsToMakeWay() {
    Job job = new Job(1);
    job.request();
    rig.runner(0).arrivals.publishUrgency(false);

    job.setHigh(true);

    assertThat(rig.runner(0).hostThread.isWanted()).isTrue();
  }

  @Test
  void aHighJobThatIsLeftForItsNextTurnStillCountsAsWaiting() {
    for (Job job : List.of(new Job(1), new Job(1))) {
      job.setHigh(true);
      job.request();
    }

    rig.runner(0).step();

    assertThat(jobs.hasWork()).isTrue();
  }

  @Test
  void highJobsAndHighQueuesTakeAlternateTurnsAlsoWhenNormalWorkIsDueAndThereIsNone() {
    Job job = new Job(3);
    job.setHigh(true);
    job.request();
    List<Integer> jobTurnsBefore = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      QueueBuilder<Runnable> high = rig.executor.queue("high").priority(Priority.HIGH);
      high.hardwareQueue(0).open().enqueue(() -> jobTurnsBefore.add(wasWanted.size()));
    }
    rig.runner(0).scheduler.quota.makeNormalDue();

    rig.step(0);

    assertThat(jobTurnsBefore).containsExactly(1, 2);
  }

  @Test
  void anErrorInAJobLosesTheDevice() {
    Error bug = new Error("bug");
    new SharedJob<>(jobs, /* isHigh= */ false) {
      @Override
      protected boolean runTurn(HostThread<Runnable> thread) {
        throw bug;
      }
    }.request();

    rig.runner(0).step();

    assertThat(rig.executor.lossCause()).containsSame(bug);
  }

  private final class Job extends SharedJob<Runnable> {
    private int turnsLeft;

    Job(int turns) {
      super(jobs, /* isHigh= */ false);
      turnsLeft = turns;
    }

    @Override
    protected boolean runTurn(HostThread<Runnable> thread) {
      wasWanted.add(thread.isWanted());
      if (--turnsLeft == 0) {
        release();
      }
      return turnsLeft > 0;
    }
  }
}
