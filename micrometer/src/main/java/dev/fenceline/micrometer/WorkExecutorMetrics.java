package dev.fenceline.micrometer;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.Totals;
import dev.fenceline.executor.WorkExecutor;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Binds an executor's {@link Totals} to a registry, as nine meters however many queues it has. They
 * are read when the registry asks, and cost the executor's threads nothing. The registry holds the
 * executor weakly. Any thread may call any method.
 */
public final class WorkExecutorMetrics implements MeterBinder {
  private final WorkExecutor<?> executor;
  private final Tags tags;

  /**
   * Makes a binder.
   *
   * @param executor what to measure
   * @param name the value of the tag {@code name}, which must differ between executors
   */
  public WorkExecutorMetrics(WorkExecutor<?> executor, String name) {
    this(executor, name, List.of());
  }

  /**
   * Makes a binder whose meters have further tags.
   *
   * @param executor what to measure
   * @param name the value of the tag {@code name}, which must differ between executors
   * @param tags the further tags
   */
  public WorkExecutorMetrics(WorkExecutor<?> executor, String name, Iterable<Tag> tags) {
    this.executor = requireNonNull(executor, "executor is null");
    this.tags =
        Tags.of(requireNonNull(tags, "tags is null"))
            .and("name", requireNonNull(name, "name is null"));
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    List.of(
            counter("accepted", "Entries added to any queue", Totals::accepted),
            counter("finished", "Entries that are over, whatever their outcome", Totals::finished),
            counter("failed", "Commands, signals, callbacks and tasks that failed", Totals::failed),
            counter("skipped", "Commands passed over for a failure or a cancel", Totals::skipped),
            counter("in.doubt", "Commands that may or may not have run", Totals::inDoubt),
            counter(
                    "blocked",
                    "Time that producers were blocked on full queues",
                    totals -> totals.timeFull().toNanos() / 1e9)
                .baseUnit("seconds"))
        .forEach(counter -> counter.register(registry));
    List.of(
            gauge("depth", "Entries that have not finished", own -> own.totals().depth()),
            gauge("queues", "Queues that are open or have work", own -> own.totals().queues()),
            gauge("healthy", "1 while the executor takes work", own -> own.isHealthy() ? 1 : 0))
        .forEach(gauge -> gauge.register(registry));
  }

  private FunctionCounter.Builder<WorkExecutor<?>> counter(
      String name, String description, ToDoubleFunction<Totals> figure) {
    return FunctionCounter.<WorkExecutor<?>>builder(
            "fenceline." + name, executor, own -> figure.applyAsDouble(own.totals()))
        .description(description)
        .tags(tags);
  }

  private Gauge.Builder<WorkExecutor<?>> gauge(
      String name, String description, ToDoubleFunction<WorkExecutor<?>> figure) {
    return Gauge.<WorkExecutor<?>>builder("fenceline." + name, executor, figure)
        .description(description)
        .tags(tags);
  }
}
