package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.fenceline.executor.keyed.KeyedExecutor;
import dev.fenceline.executor.rig.SteppedExecutor;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A flood of tiny keyed tasks, which one thread runs in their order of arrival. */
@Tag(Rig.HOST_ONLY)
class KeyedFloodTest {
  private static final int BURST = 100;

  @RegisterExtension final Rig rig = new Rig();

  private final SteppedExecutor<Runnable> stepped = SteppedExecutor.ofHost(2);
  private final KeyedExecutor<Object> keyed = KeyedExecutor.create(stepped.executor);
  private final List<Integer> ran = new ArrayList<>();

  @BeforeEach
  void showThatTasksAreQuick() {
    IntStream.range(0, BURST).forEach(i -> keyed.execute("warm", Rig.NO_OP));
    stepped.runDry();
  }

  @Test
  void noKeyIsLookedAtAndTheTotalsAreExact() {
    AtomicInteger looks = new AtomicInteger();
    Object key = new Watched(looks::incrementAndGet);
    burst(i -> key, i -> {});

    stepped.runDry();

    assertThat(ran).isEqualTo(upTo(BURST));
    assertThat(looks).hasValue(0);
    assertThat(keyed.stats().accepted()).isEqualTo(2 * BURST);
    assertThat(stepped.executor.totals().finished()).isEqualTo(2 * BURST);
  }

  @Test
  void theTimerGivesTheOtherKeysToAnotherThreadOnceATaskIsStuck() {
    List<Integer> meanwhile = new ArrayList<>();
    burst(
        i -> i % 2,
        i -> {
          for (int look = 0; i == 10 && look < 4; look++) {
            stepped.dispatch();
            stepped.advance(1_000_000);
          }
          if (i == 10) {
            stepped.step(1);
            meanwhile.addAll(ran.subList(11, ran.size()));
          }
        });

    stepped.step(0);
    stepped.runDry();

    assertThat(meanwhile).hasSize(45).allMatch(i -> i % 2 == 1);
    assertThat(ran.stream().filter(i -> i % 2 == 0)).isSorted().hasSize(BURST / 2);
  }

  @Test
  void aKeyBehindAStuckTaskIsNotPassedOverForAFlood() {
    stepped.executor.newQueue("other", 1).enqueue(Rig.NO_OP);
    List<Integer> floodsBefore = new ArrayList<>();
    keyed.execute(
        "stuck",
        () -> {
          for (int flood = 0; flood < 5; flood++) {
            burst(i -> i, i -> {});
            stepped.step(1);
          }
        });
    keyed.execute("behind", () -> floodsBefore.add(ran.size() / BURST));
    keyed.execute("third", Rig.NO_OP);
    keyed.execute("fourth", Rig.NO_OP);

    stepped.step(0);

    assertThat(floodsBefore).singleElement().matches(floods -> floods <= 2);
  }

  @Test
  void aLoneTaskWakesOneThread() {
    keyed.execute("lone", Rig.NO_OP);
    int woken = stepped.runner(0).takeWakeUp() ? 0 : 1;
    stepped.runner(1).takeWakeUp();

    stepped.runner(woken).step();

    assertThat(stepped.runner(1 - woken).takeWakeUp()).isFalse();
  }

  @Test
  void aHeldKeysTasksStayBehindItsWait() {
    Timeline gate = Timeline.create("gate");
    keyed.waitFor(1, gate.at(1));
    burst(i -> i % 2, i -> {});

    stepped.runDry();
    assertThat(ran).hasSize(BURST / 2).allMatch(i -> i % 2 == 0);

    gate.signal(1);
    stepped.runDry();
    assertThat(ran.subList(BURST / 2, BURST)).isSorted();
  }

  @Test
  void aTaskThatThrowsIsLoggedWithItsKeyAndTheRestGoOn() {
    burst(i -> "k" + i % 3, i -> Objects.checkIndex(i == 50 ? 1 : 0, 1));

    stepped.runDry();

    assertThat(ran).containsExactlyInAnyOrderElementsOf(upTo(BURST));
    assertThat(rig.log).singleElement().matches(line -> line.getMessage().contains("key 'k2'"));
    assertThat(keyed.stats().failed()).isOne();
  }

  @Test
  void anAbortReturnsExactlyTheTasksThatHadNotBegun() {
    List<Runnable> returned = new ArrayList<>();
    burst(i -> i % 7, i -> returned.addAll(i == 30 ? stepped.executor.abort() : List.of()));

    stepped.step(0);

    assertThat(ran).isEqualTo(upTo(31));
    assertThat(returned).hasSize(BURST - 31);
  }

  @Test
  void theBoundOfAKeyCountsTheTasksOfARun() {
    int[] added = {0};
    burst(
        i -> "hot",
        i -> {
          while (i == 0 && keyed.tryExecute("hot", Rig.NO_OP)) {
            added[0]++;
          }
        });

    stepped.runDry();

    assertThat(added[0]).isEqualTo(4096 - BURST);
  }

  @Test
  void theLastKeyOfARunIsLetGo() {
    Object[] key = {new Object()};
    WeakReference<Object> reference = new WeakReference<>(key[0]);
    burst(i -> key[0], i -> {});
    key[0] = null;

    stepped.runDry();

    Rig.untilCollected(reference);
  }

  @Test
  @Tag(Rig.LENGTHY)
  void onRealThreadsEachKeyKeepsItsOrderAndTwoKeysCanStillMeet() throws Exception {
    KeyedExecutor<Integer> real = KeyedExecutor.create(rig.start(2));
    CyclicBarrier both = new CyclicBarrier(2);
    int[] counts = new int[100];
    int rounds = 20_000;
    for (int round = 0; round < rounds; round++) {
      int expected = round;
      for (int i = 0; i < counts.length; i++) {
        int key = i;
        real.execute(key, () -> counts[key] += counts[key] == expected ? 1 : 0);
      }
      for (int key = -2; round % 1000 == 999 && key < 0; key++) {
        real.execute(key, () -> assertThatCode(both::await).doesNotThrowAnyException());
      }
    }

    real.close();

    assertThat(counts).containsOnly(rounds);
    assertThat(real.stats().failed()).isZero();
  }

  private void burst(IntFunction<Object> keyOf, IntConsumer action) {
    for (int i : upTo(BURST)) {
      keyed.execute(
          keyOf.apply(i),
          () -> {
            ran.add(i);
            action.accept(i);
          });
    }
  }

  private static List<Integer> upTo(int end) {
    return IntStream.range(0, end).boxed().toList();
  }

  private record Watched(Runnable onLook) {
    @Override
    public boolean equals(Object other) {
      return this == other;
    }

    @Override
    public int hashCode() {
      onLook.run();
      return 0;
    }
  }
}
