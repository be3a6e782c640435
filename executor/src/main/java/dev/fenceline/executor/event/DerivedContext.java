package dev.fenceline.executor.event;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The context of the futures that are derived from one source. It lets go of the source once that
 * is over, or each step of a loop of {@code thenCompose} would keep its value until the loop ends.
 */
final class DerivedContext implements FutureContext {
  private final FutureCompleter completer;
  private final Completion.Kind kind;

  /** Cleared by a thread that has seen the source over. A late reader only finds that out again. */
  private volatile @Nullable FutureSource source;

  DerivedContext(FutureSource source) {
    this.completer = source.completer();
    this.kind = source.kind();
    this.source = source;
  }

  void releaseSource() {
    source = null;
  }

  @Override
  public FutureCompleter completer() {
    return completer;
  }

  @Override
  public Completion.Kind kind() {
    return kind;
  }

  @Override
  public @Nullable Point point() {
    FutureSource kept = source;
    return kept == null ? null : kept.point();
  }

  @Override
  public boolean runContinuations(BooleanSupplier completion) {
    FutureSource kept = source;
    return kept == null ? completion.getAsBoolean() : kept.runContinuations(completion);
  }

  @Override
  public FutureContext forDerived() {
    return this;
  }
}
