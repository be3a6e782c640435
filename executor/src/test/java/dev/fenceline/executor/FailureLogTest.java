package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.executor.failure.UnreportedFailures;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * G7: a failure that nobody collects is logged within five seconds, once, and at a bounded rate.
 */
@Tag(Rig.HOST_ONLY)
class FailureLogTest {
  @RegisterExtension final Rig rig = new Rig();
  private final SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);

  @Test
  void itIsLoggedOnceWithinFiveSecondsAndCloseStillThrowsIt() {
    SoftwareQueue<String> collected = fail("collected");
    fail("forgotten");

    pass(Duration.ofMillis(3900));
    assertThat(collected.record().failure()).isPresent();
    pass(Duration.ofSeconds(1));

    Rig.until(() -> !rig.log.isEmpty());
    pass(Duration.ofSeconds(10));
    assertThat(Rig.failureOf(stepped.executor::close).queueName()).isEqualTo("forgotten");
    assertThat(rig.log)
        .singleElement()
        .extracting(LogRecord::getThrown)
        .asString()
        .contains("'forgotten'");
  }

  @Test
  @Tag(Rig.LENGTHY)
  void aRealWorkerKeepsTheTime() {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("request");
    queue.enqueue(Rig.throwing(new IllegalStateException("lost")));
    queue.closeAsync();

    Rig.until(() -> !rig.log.isEmpty());

    assertThat(rig.log.get(0).getThrown()).hasRootCauseMessage("lost");
  }

  @Test
  @Tag(Rig.LENGTHY)
  void aThousandFailuresAreTenRecordsAndACount() {
    IntStream.range(0, 1000).forEach(i -> fail("request " + i));

    pass(Duration.ofMillis(4900));

    Rig.until(() -> rig.log.size() == 11);
    assertThat(rig.log.get(10).getMessage()).contains("990 more");
    assertThat(Rig.failureOf(stepped.executor::close).getSuppressed()).hasSize(999);
    assertThat(rig.log).hasSize(11);
  }

  @Test
  void aCountThatFindsTheHeapFullIsLoggedLater() {
    IntStream.range(0, 30).forEach(i -> fail("request " + i));
    Logger logger = Logger.getLogger("dev.fenceline.executor");
    AtomicBoolean hasThrown = new AtomicBoolean();
    logger.setFilter(
        record -> {
          if (record.getMessage().contains("20 more") && !hasThrown.getAndSet(true)) {
            throw new OutOfMemoryError("on purpose");
          }
          return true;
        });
    try {
      assertThatThrownBy(stepped.executor::abort).isInstanceOf(OutOfMemoryError.class);
      Rig.failureOf(stepped.executor::close);
    } finally {
      logger.setFilter(null);
    }

    assertThat(rig.log).hasSize(11);
    assertThat(rig.log.get(10).getMessage()).contains("20 more");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anAbortOrALossLogsThemAtOnce(boolean isLoss) {
    fail("request");

    if (isLoss) {
      stepped.device.host.lost(new Error());
    } else {
      stepped.executor.abort();
    }

    assertThat(rig.log.get(0).getThrown()).hasMessageContaining("'request'");
  }

  @Test
  void aQueuesCloseThrowsItsFailureAfterTheExecutorHasLetThatGo() {
    SoftwareQueue<String> first = fail("first");
    IntStream.range(0, UnreportedFailures.LIMIT).forEach(i -> fail("later"));
    assertThat(rig.log).hasSize(1);

    assertThat(Rig.failureOf(first::close).queueName()).isEqualTo("first");
    assertThat(rig.log).hasSize(1);
  }

  private SoftwareQueue<String> fail(String name) {
    SoftwareQueue<String> queue = stepped.executor.queue(name).capacity(1).open();
    queue.enqueue("!");
    queue.closeAsync();
    stepped.runAll(0);
    return queue;
  }

  private void pass(Duration time) {
    for (long left = time.toMillis(); left > 0; left -= 100) {
      stepped.advance(TimeUnit.MILLISECONDS.toNanos(100));
      stepped.dispatch();
    }
  }
}
