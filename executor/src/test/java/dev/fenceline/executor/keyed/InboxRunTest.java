package dev.fenceline.executor.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When a producer stops waiting for a run, and whether later producers then wait for one. */
class InboxRunTest {
  private static final int PENDING = 60_000;

  private final InboxRun run = new InboxRun();
  private final InboxRun.ProducerWait wait = run.new ProducerWait(PENDING);

  @BeforeEach
  void seeQuickTasks() {
    run.noteTime(1000, 1000);
  }

  @Test
  void aProducerThatOnlyLostTheRoomToOthersDoesNotEndTheFlood() {
    run.goOut(new KeyBatch(null));

    assertThat(wait.shouldKeepWaiting(PENDING, 0)).isFalse();
    assertThat(run.isLikely(0)).isTrue();
  }

  @Test
  void itWaitsForKeysThatShrinkButNotForEver() {
    long looks =
        IntStream.range(1, 50)
            .takeWhile(look -> wait.shouldKeepWaiting(PENDING - 1000 * look, 0))
            .count();

    assertThat(looks).isEqualTo(7);
    seeQuickTasks();
    assertThat(run.isLikely(0)).isTrue();
  }

  @Test
  void keysThatDoNotShrinkSpareLaterProducersTheWait() {
    assertThat(wait.shouldKeepWaiting(PENDING, 0)).isFalse();

    seeQuickTasks();
    assertThat(run.isLikely(1_000_000)).isFalse();
    assertThat(run.isLikely(2_000_000)).isTrue();
  }
}
