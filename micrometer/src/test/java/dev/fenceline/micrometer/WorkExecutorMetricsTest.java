package dev.fenceline.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.WorkExecutor;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WorkExecutorMetricsTest {
  private final WorkExecutor<Runnable> executor = WorkExecutor.create(HostDevice.withQueues(2));
  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  @AfterEach
  void abort() {
    executor.abort();
  }

  @Test
  void aScrapeHasTheTotalsOfAThousandClosedQueuesInNineLines() {
    new WorkExecutorMetrics(executor, "gpu").bindTo(registry);
    for (int i = 0; i < 1000; i++) {
      try (SoftwareQueue<Runnable> request = executor.newQueue("request " + i)) {
        request.enqueue(() -> {});
      }
    }
    SoftwareQueue<Runnable> failing = executor.newQueue("failing");
    Runnable throwing =
        () -> {
          throw new IllegalStateException("on purpose");
        };
    failing.enqueueAll(List.of(throwing, () -> {}, () -> {}));
    assertThatThrownBy(failing::synchronize).isInstanceOf(CommandFailedException.class);
    executor.newQueue("held").waitFor(Timeline.create("never").at(1));

    assertThat(scrape())
        .containsExactlyInAnyOrder(
            "fenceline_accepted_total{name=\"gpu\"} 1004.0",
            "fenceline_finished_total{name=\"gpu\"} 1003.0",
            "fenceline_failed_total{name=\"gpu\"} 1.0",
            "fenceline_skipped_total{name=\"gpu\"} 2.0",
            "fenceline_in_doubt_total{name=\"gpu\"} 0.0",
            "fenceline_blocked_seconds_total{name=\"gpu\"} 0.0",
            "fenceline_depth{name=\"gpu\"} 1.0",
            "fenceline_queues{name=\"gpu\"} 2.0",
            "fenceline_healthy{name=\"gpu\"} 1.0");
  }

  @Test
  void aNameStaysTextAndAnAbortShows() {
    new WorkExecutorMetrics(executor, "a\"} 1\nb", Tags.of("zone", "east")).bindTo(registry);

    executor.abort();

    assertThat(scrape())
        .hasSize(9)
        .contains("fenceline_healthy{name=\"a\\\"} 1\\nb\",zone=\"east\"} 0.0");
  }

  private List<String> scrape() {
    return registry.scrape().lines().filter(line -> !line.startsWith("#")).toList();
  }
}
