package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.executor.keyed.KeyedExecutor;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The two bounds of a keyed executor. */
@Tag(Rig.HOST_ONLY)
class KeyedRoomTest {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest
  @CsvSource({"2, 1", "10, 3", "1000, 999", "65536, 4096"})
  void bothBoundsAreExact(int capacity, int keyCapacity) {
    SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(1);
    KeyedExecutor<Integer> keyed =
        KeyedExecutor.builder(stepped.executor).capacity(capacity).keyCapacity(keyCapacity).build();

    for (int round = 0; round < 2; round++) {
      assertThat(countWhile(i -> keyed.tryExecute(-1, Rig.NO_OP))).isEqualTo(keyCapacity);
      assertThat(countWhile(key -> keyed.tryExecute(key, Rig.NO_OP)))
          .isEqualTo(capacity - keyCapacity);
      assertThat(keyed.trySubmit(0, () -> 1)).isEmpty();
      assertThat(keyed.tryWaitFor(0, Event.allOf())).isFalse();
      stepped.runDry();
    }
    assertThat(keyed.stats().finished()).isEqualTo(2L * capacity);
  }

  @Test
  void racingProducersNeverExceedAKeysBound() throws Exception {
    KeyedExecutor<Integer> keyed =
        KeyedExecutor.builder(SteppedExecutor.ofHost(1).executor).keyCapacity(100).build();
    AtomicInteger added = new AtomicInteger();
    Call.Body fill =
        () ->
            IntStream.range(0, 300)
                .forEach(key -> added.addAndGet(countWhile(i -> keyed.tryExecute(key, Rig.NO_OP))));
    Call other = Call.start("other", fill);
    fill.run();
    other.join();

    assertThat(added).hasValue(300 * 100);
  }

  @Test
  void aFullKeyBlocksItsOwnProducersInOrderAndNoOthers() throws Exception {
    KeyedExecutor<String> keyed = withKeyCapacity(1);
    Gate gate = hold(keyed, "hot");
    Call first = Call.blocked(() -> keyed.execute("hot", rig.step("first")));
    Call second = Call.blocked(() -> keyed.execute("hot", rig.step("second")));

    assertThat(keyed.submit("cold", () -> 1).join()).isOne();
    gate.open();
    first.join();
    second.join();
    keyed.close();

    assertThat(rig.ran).containsExactly("first", "second");
  }

  @Test
  void oneFreeSlotIsEnoughThoughTheNextTaskNeverEnds() throws Exception {
    KeyedExecutor<String> keyed = withKeyCapacity(8);
    Gate first = hold(keyed, "k");
    IntStream.range(0, 7).forEach(i -> keyed.execute("k", rig.gate()));
    Call blocked = Call.blocked(() -> keyed.execute("k", Rig.NO_OP));

    first.open();

    blocked.join();
    assertThat(keyed.pending("k")).isEqualTo(8);
  }

  @Test
  void aProducerAtTheTotalBoundGoesOnWhenAnyKeyMoves() throws Exception {
    KeyedExecutor<String> keyed = KeyedExecutor.builder(rig.start(2)).capacity(2).build();
    hold(keyed, "a");
    Gate gate = hold(keyed, "b");
    Call blocked = Call.blocked(() -> keyed.submit("c", () -> rig.ran.add("c")).join());

    gate.open();

    blocked.join();
    assertThat(rig.ran).containsExactly("c");
  }

  @Test
  void aTimeoutOrAnInterruptAddsNothing() throws Exception {
    KeyedExecutor<String> keyed = withKeyCapacity(1);
    Gate gate = hold(keyed, "k");
    Duration brief = Duration.ofMillis(3);
    assertThat(keyed.tryExecute("k", rig.step("timed out"), brief)).isFalse();
    assertThat(keyed.trySubmit("k", () -> rig.ran.add("timed out"), brief)).isEmpty();
    assertThat(keyed.tryWaitFor("k", Event.allOf(), brief)).isFalse();
    Call interrupted = Call.blocked(() -> keyed.execute("k", rig.step("interrupted")));

    interrupted.thread.interrupt();

    assertThat(interrupted.thrown()).isInstanceOf(CancellationException.class);
    gate.open();
    assertThat(keyed.tryExecute("k", rig.step("in time"), Duration.ofMinutes(1))).isTrue();
    keyed.close();
    assertThat(rig.ran).containsExactly("in time");
  }

  @Test
  void aCloseOrAStopReleasesABlockedProducer() throws Exception {
    KeyedExecutor<String> keyed = withKeyCapacity(1);
    Timeline timeline = Timeline.create("t");
    keyed.waitFor("stopped", timeline.at(1));
    hold(keyed, "closed");
    Call atTheStop = Call.blocked(() -> keyed.execute("stopped", Rig.NO_OP));
    Call atTheClose = Call.blocked(() -> keyed.execute("closed", Rig.NO_OP));

    timeline.fail(new Exception("boom"));
    assertThat(atTheStop.thrown()).isInstanceOf(CommandFailedException.class);
    keyed.closeAsync();
    assertThat(atTheClose.thrown()).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aTaskIsRefusedAWaitForRoom() {
    KeyedExecutor<String> keyed = withKeyCapacity(1);

    CompletableFuture<Throwable> refusal =
        keyed.submit("k", () -> catchThrowable(() -> keyed.execute("k", Rig.NO_OP)));

    assertThat(refusal.join())
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("use a try form");
  }

  private KeyedExecutor<String> withKeyCapacity(int tasks) {
    return KeyedExecutor.builder(rig.start(2)).keyCapacity(tasks).build();
  }

  private Gate hold(KeyedExecutor<String> keyed, String key) throws InterruptedException {
    Gate gate = rig.gate();
    keyed.execute(key, gate);
    gate.awaitEntered();
    return gate;
  }

  private static int countWhile(IntPredicate add) {
    return (int) IntStream.iterate(0, i -> i + 1).takeWhile(add).count();
  }
}
