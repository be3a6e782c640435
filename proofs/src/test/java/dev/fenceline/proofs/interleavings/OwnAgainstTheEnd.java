package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.scope.Scope;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** A resource that a scope is given as it finishes is closed exactly once, accepted or not. */
final class OwnAgainstTheEnd extends BlockingRace {
  private final Scope<Runnable> scope = Scope.open(steppedHost(1).executor, "request");
  private final AtomicInteger closes = new AtomicInteger();
  private final AutoCloseable resource = closes::incrementAndGet;
  private CompletableFuture<String> future;

  @Override
  public List<Act> actors() {
    return List.of(
        () -> future = scope.finish(() -> "result"), () -> isAccepted(() -> scope.own(resource)));
  }

  @Override
  public void verify() {
    assertThat(closes).hasValue(1);
    assertThat(future).isCompletedWithValue("result");
  }
}
