package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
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
    SoftwareQueue<Runnable> queue =
        executor.queue("q").errorPolicy(ErrorPolicy.failAtBarrier()).open();
    queue.enqueue(
        () -> {
          throw boom;
        });
    Event done = queue.record();
    done.settled().synchronize();

    assertThat(done.failure()).isPresent();
    assertThatThrownBy(queue::synchronize).hasCause(boom);
  }
}
