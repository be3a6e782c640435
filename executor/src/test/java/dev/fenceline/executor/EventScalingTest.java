package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Events of very many parts. At these sizes a quadratic search would outlast the timeout. */
@Tag(Rig.HOST_ONLY)
@Tag(Rig.LENGTHY)
class EventScalingTest {
  private static final int QUEUES = 100_000;
  private static final int STAGES = 50_000;

  @RegisterExtension final Rig rig = new Rig();

  private final SteppedExecutor<String> stepped = SteppedExecutor.ofLabels(1);
  private final SoftwareQueue<String> queue = stepped.executor.newQueue("q");
  private final Timeline never = Timeline.create("never");

  @Test
  void aFutureOfAllQueuesFollowsAnAbortThoughTheFirstIsStillRunning() {
    queue.enqueue("running");
    stepped.dispatch();
    stepped.hardware(0).begin();
    List<Event> events = new ArrayList<>(List.of(queue.record()));
    for (int i = 0; i < QUEUES; i++) {
      SoftwareQueue<String> other = stepped.executor.queue("other").capacity(1).open();
      other.enqueue("returned");
      events.add(other.record());
    }
    CompletableFuture<?> all = Event.allOf(events).toCompletableFuture();

    assertThat(stepped.executor.abort()).hasSize(QUEUES);

    Rig.until(all::isCompletedExceptionally);
  }

  @Test
  void aSkippedWaitFollowsItsStagesPastATimeline() {
    List<CompletableFuture<String>> stages = stages();
    queue.enqueue("!fails");
    queue.waitFor(Event.allOf(never.at(1), allOf(stages)));
    Event end = queue.record();
    stepped.runAll(1);
    assertThat(end.isComplete()).isFalse();

    stages.forEach(stage -> stage.complete("done"));

    assertThat(end.failure()).isPresent();
  }

  @Test
  void theSourcesBehindACancelledWaitMayEndLatestFirst() {
    List<CompletableFuture<String>> stages = stages();
    SoftwareQueue<String> dependant = stepped.executor.newQueue("dependant");
    queue.waitFor(allOf(stages));
    dependant.waitFor(queue.record());
    Event settled = dependant.record().settled();
    queue.cancel();
    Collections.reverse(stages);

    for (CompletableFuture<String> stage : stages) {
      assertThat(settled.isComplete()).isFalse();
      stage.complete("done");
    }

    assertThat(settled.isComplete()).isTrue();
  }

  @Test
  void aChainOfStagesLeadsToItsFirstEventUntilOneOfThemEndsByItself() {
    List<CompletableFuture<?>> stages = new ArrayList<>();
    List<Event> events = new ArrayList<>(List.of(never.at(1)));
    for (int i = 0; i < STAGES; i++) {
      stages.add(
          events.get(i).toCompletableFuture().thenCompose(done -> new CompletableFuture<>()));
      events.add(Event.from(stages.get(i)));
    }
    Leaf last = (Leaf) events.get(STAGES).point();
    assertThat(last.origin()).isEqualTo(never.at(1).point());

    stages.get(4).complete(null);
    assertThat(last.origin()).isEqualTo(events.get(6).point());

    never.fail(new IllegalStateException());
    stages.get(5).cancel(false);
    Rig.until(last::isComplete);
  }

  private static List<CompletableFuture<String>> stages() {
    return new ArrayList<>(Stream.generate(CompletableFuture<String>::new).limit(STAGES).toList());
  }

  private static Event allOf(List<CompletableFuture<String>> stages) {
    return Event.allOf(stages.stream().map(Event::from).toList());
  }
}
