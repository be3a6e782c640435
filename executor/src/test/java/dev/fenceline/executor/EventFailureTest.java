package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag(Rig.HOST_ONLY)
class EventFailureTest {
  @RegisterExtension final Rig rig = new Rig();
  private final WorkExecutor<Runnable> executor = rig.start(1);
  private final RuntimeException boom = new IllegalStateException("boom");

  @Test
  void itIsEmptyUntilTheEventHasCompletedAndAfterSuccess() throws Exception {
    Timeline gate = Timeline.create("gate");
    Timeline failed = Timeline.create("failed");
    failed.fail(boom);
    Event both = Event.allOf(failed.at(1), gate.at(1));
    assertThat(both.failure()).isEmpty();

    gate.signal(1);
    assertThat(gate.at(1).failure()).isEmpty();
    assertThat(both.failure().orElseThrow()).hasCause(boom);
  }

  @Test
  void aCommandMayAskAndThatCollectsTheFailure() throws Exception {
    SoftwareQueue<Runnable> failing = executor.newQueue("failing");
    SoftwareQueue<Runnable> log = executor.newQueue("log");
    List<CommandFailedException> seen = new ArrayList<>();
    failing.enqueue(
        () -> {
          throw boom;
        });
    Event done = failing.record();
    log.waitFor(done.settled());
    log.enqueue(() -> done.failure().ifPresent(seen::add));
    log.synchronize();

    assertThat(seen).extracting(Throwable::getCause).containsExactly(boom);
    assertThatCode(failing::close).doesNotThrowAnyException();
  }

  @Test
  void itIsNoBarrier() throws Exception {
    SoftwareQueue<Runnable> queue = failedBeforeTheBarrier(boom);
    Event done = queue.record();
    done.settled().synchronize();

    assertThat(done.failure()).isPresent();
    assertThatThrownBy(queue::synchronize).hasCause(boom);
  }

  @Test
  void aTimestampIsNoBarrierEither() throws Exception {
    SoftwareQueue<Runnable> queue = failedBeforeTheBarrier(boom);
    TimedEvent done = queue.recordTimed();
    done.settled().synchronize();

    assertThatThrownBy(done::timestamp).hasCause(boom);
    assertThatThrownBy(queue::synchronize).hasCause(boom);
  }

  @Test
  void anOwnerThatIsShownOneFailureIsStillOwedAnother() throws Exception {
    SoftwareQueue<Runnable> queue = failedBeforeTheBarrier(boom);
    Event done = queue.record();
    assertThatThrownBy(done::synchronize).hasCause(boom);
    queue.waitFor(Timeline.create("never").at(1));
    queue.enqueue(() -> {});
    CompletableFuture.runAsync(
            () -> {
              queue.cancel();
              queue.reset();
            })
        .get();

    assertThat(done.failure().orElseThrow()).hasCause(boom);

    assertThatThrownBy(queue::synchronize).hasCauseInstanceOf(CancellationException.class);
  }

  @Test
  void aCauseThatCannotBePrintedStillReachesAFuturesDependants() throws Exception {
    SoftwareQueue<Runnable> queue = executor.newQueue("q");
    Timeline gate = Timeline.create("gate");
    queue.waitFor(gate.at(1));
    CompletableFuture<Throwable> seen =
        queue.record().toCompletableFuture().thenRun(() -> {}).handle((none, thrown) -> thrown);

    gate.fail(new Unprintable());

    assertThat(seen.get().getMessage()).endsWith(Unprintable.class.getName());
  }

  private SoftwareQueue<Runnable> failedBeforeTheBarrier(RuntimeException cause) {
    SoftwareQueue<Runnable> queue =
        executor.queue("q").errorPolicy(ErrorPolicy.failAtBarrier()).open();
    queue.enqueue(
        () -> {
          throw cause;
        });
    return queue;
  }

  private static final class Unprintable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    @Override
    public String getMessage() {
      throw new IllegalStateException("no message");
    }
  }
}
