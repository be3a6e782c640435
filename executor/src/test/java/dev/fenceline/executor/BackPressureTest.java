package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code try} forms, and {@code whenRoom}. */
@Tag(Rig.HOST_ONLY)
class BackPressureTest {
  @RegisterExtension final Rig rig = new Rig();
  private final WorkExecutor<Runnable> executor = rig.start(1);
  private final Timeline timeline = Timeline.create("t");

  enum Form {
    ALL((queue, timeline) -> queue.tryEnqueueAll(List.of(() -> timeline.signal(1)))),
    WAIT((queue, timeline) -> queue.tryWaitFor(timeline.at(0))),
    SIGNAL((queue, timeline) -> queue.trySignal(timeline, 1)),
    CALLBACK((queue, timeline) -> queue.tryCallback(() -> timeline.signal(1))),
    TIMED((queue, timeline) -> queue.tryRecordTimed().isPresent());

    @SuppressWarnings("ImmutableEnumChecker")
    final BiPredicate<SoftwareQueue<Runnable>, Timeline> call;

    Form(BiPredicate<SoftwareQueue<Runnable>, Timeline> call) {
      this.call = call;
    }
  }

  @ParameterizedTest
  @EnumSource
  void aTryAddsNothingToAFullQueueAndWorksOnceThereIsRoom(Form form) throws Exception {
    for (boolean shared : List.of(false, true)) {
      Timeline own = Timeline.create("own");
      SoftwareQueue<Runnable> queue = open(shared, 1);
      Gate gate = rig.hold(queue);

      assertThat(form.call.test(queue, own)).isFalse();
      assertThat(own.line().promises()).isEmpty();
      gate.open();
      queue.whenRoom(1).join();
      assertThat(own.value()).isZero();
      assertThat(form.call.test(queue, own)).isTrue();

      queue.close();
      assertThat(queue.stats().finished()).isEqualTo(2);
      assertThat(own.value()).isEqualTo(form == Form.WAIT || form == Form.TIMED ? 0 : 1);
      assertThatIllegalStateException().isThrownBy(() -> form.call.test(queue, own));
    }
  }

  @Test
  void aCallbackThatDidNotFitKeepsNoThreadAlive() throws Exception {
    SoftwareQueue<Runnable> queue = open(false, 1);
    Gate gate = rig.hold(queue);
    List<Thread> before = relays();

    assertThat(queue.tryCallback(Rig.NO_OP)).isFalse();
    gate.open();
    executor.close();

    Rig.until(() -> before.containsAll(relays()));
  }

  private static List<Thread> relays() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("fenceline-relay"))
        .toList();
  }

  @Test
  void aSignalThatAFailedQueueRefusesFailsItsTimeline() {
    SoftwareQueue<Runnable> queue = open(false, 1);
    queue.cancel();

    Rig.failureOf(() -> queue.trySignal(timeline, 1));

    assertThat(timeline.at(1).failure()).isPresent();
  }

  @Test
  void commandsAreTriedAllTogether() throws Exception {
    SoftwareQueue<Runnable> queue = open(false, 3);
    rig.hold(queue);

    assertThat(queue.tryEnqueueAll(Collections.nCopies(3, Rig.NO_OP))).isFalse();
    assertThat(queue.tryEnqueueAll(Collections.nCopies(2, Rig.NO_OP))).isTrue();
    assertThat(queue.tryEnqueueAll(List.of())).isTrue();
    assertThat(queue.stats().accepted()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void roomComesWithExactlyThatManySlotsAndOnAHelper(boolean shared) {
    SoftwareQueue<Runnable> queue = open(shared, 4);
    IntStream.rangeClosed(1, 3).forEach(value -> queue.waitFor(timeline.at(value)));
    CompletableFuture<String> three =
        queue.whenRoom(3).thenApply(room -> Thread.currentThread().getName());
    CompletableFuture<?> two = queue.whenRoom(2);
    assertThat(queue.whenRoom(1)).isCompleted();
    assertThat(two).isNotDone();

    timeline.signal(1);
    two.join();
    assertThat(three).isNotDone();
    timeline.signal(2);

    assertThat(three.join()).isEqualTo("fenceline-helper");
  }

  @ParameterizedTest
  @CsvSource({"false, cancel", "true, cancel", "false, close", "true, close", "false, abort"})
  void itFailsAtOnceWhenTheQueueRefusesWork(boolean shared, String how) throws Exception {
    SoftwareQueue<Runnable> queue = open(shared, 1);
    Gate gate = rig.gate();
    queue.callback(gate);
    gate.awaitEntered();
    CompletableFuture<?> room = queue.whenRoom(1);

    switch (how) {
      case "cancel" -> queue.cancel();
      case "close" -> queue.closeAsync();
      default -> executor.abort();
    }

    Class<? extends Throwable> refusal =
        how.equals("cancel") ? CommandFailedException.class : IllegalStateException.class;
    assertThatThrownBy(room::join).hasCauseInstanceOf(refusal);
    assertThatThrownBy(queue.whenRoom(1)::join).hasCauseInstanceOf(refusal);
    assertThat(Rig.waitersOn(queue)).isZero();
  }

  @Test
  void aResetNeitherHidesAFailureFromAnEarlierFutureNorFailsALaterOne() throws Exception {
    SoftwareQueue<Runnable> queue = open(false, 1);
    Gate gate = rig.hold(queue);
    CompletableFuture<?> earlier = queue.whenRoom(1);

    CompletableFuture.runAsync(queue::cancel).thenRunAsync(queue::reset).join();
    CompletableFuture<?> later = queue.whenRoom(1);

    assertThatThrownBy(earlier::join).hasCauseInstanceOf(CommandFailedException.class);
    gate.open();
    later.join();
  }

  @Test
  void aSignalThatDidNotFitLeavesNothingWithAFailedTimeline() throws Exception {
    SoftwareQueue<Runnable> queue = open(false, 1);
    rig.hold(queue);
    timeline.fail(new Exception("on purpose"));

    assertThat(queue.trySignal(timeline, 1)).isFalse();

    assertThat(timeline.line().promises()).isEmpty();
  }

  @Test
  void aFutureThatIsGivenUpLeavesNoWaiter() {
    SoftwareQueue<Runnable> queue = open(false, 1);
    queue.waitFor(timeline.at(1));

    for (int i = 0; i < 100; i++) {
      queue.whenRoom(1).cancel(false);
    }

    assertThat(Rig.waitersOn(queue)).isZero();
  }

  @Test
  void aCallbackCannotWaitForTheRoomThatItHolds() {
    SoftwareQueue<Runnable> queue = open(true, 1);

    queue.callback(() -> queue.whenRoom(1).join());

    assertThat(Rig.failureOf(queue::synchronize).getCause())
        .hasMessageContaining("held by the very callback");
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 5})
  void roomThatCannotComeIsRefused(int slots) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> open(false, 4).whenRoom(slots))
        .withMessage(
            "queue 'q' cannot have room for %d slots: ask for 1 to 4, or raise its capacity",
            slots);
  }

  private SoftwareQueue<Runnable> open(boolean shared, int capacity) {
    QueueBuilder<Runnable> options = executor.queue("q").capacity(capacity);
    return (shared ? options.shared() : options).open();
  }
}
