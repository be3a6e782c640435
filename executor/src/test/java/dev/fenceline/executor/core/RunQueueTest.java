package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.queues.IntrusiveList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunQueueTest {
  private final RunQueue<RunQueue.Node> real = new RunQueue<>();

  // The model: the rest of the current round, those behind it, and the refunded ones.
  private final List<RunQueue.Node> round = new ArrayList<>();
  private final List<RunQueue.Node> later = new ArrayList<>();
  private final List<RunQueue.Node> refunded = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(ints = {3, 20, 300})
  void itKeepsTheOrderOfThreeListsThroughGapsAndGrowth(int count) {
    List<RunQueue.Node> nodes = Stream.generate(RunQueue.Node::new).limit(count).toList();
    Random random = new Random(count);

    for (int step = 0; step < 50_000; step++) {
      RunQueue.Node node = nodes.get(random.nextInt(count));
      boolean isListed = round.contains(node) || later.contains(node) || refunded.contains(node);
      int choice = random.nextInt(100);
      if (choice < 45) {
        real.enlist(node);
        later.addAll(isListed ? List.of() : List.of(node));
      } else if (choice < 50) {
        real.enlistRefunded(node);
        refunded.addAll(isListed ? List.of() : List.of(node));
      } else if (choice < 85) {
        real.remove(node);
        forget(node);
      } else if (choice < 86) {
        beginRound();
      } else if (choice < 88 && isListed) {
        real.moveToFront(node);
        forget(node);
        round.add(0, node);
        beginRound(); // A feeder ends its round there.
      } else {
        assertThat(real.nextInRound()).isSameAs(round.isEmpty() ? null : round.remove(0));
      }
      assertThat(real.isEmpty())
          .isEqualTo(round.isEmpty() && later.isEmpty() && refunded.isEmpty());
    }

    beginRound();
    assertThat(Stream.generate(real::poll).takeWhile(Objects::nonNull)).isEqualTo(round);
  }

  private void beginRound() {
    real.beginRound();
    round.addAll(later);
    round.addAll(refunded);
    later.clear();
    refunded.clear();
  }

  private void forget(RunQueue.Node node) {
    List.of(round, later, refunded).forEach(list -> list.remove(node));
  }

  @Test
  void aPeekCountsFromTheFrontAndShowsAGapAsNull() {
    List<RunQueue.Node> nodes = Stream.generate(RunQueue.Node::new).limit(3).toList();
    nodes.forEach(real::enlist);

    real.remove(nodes.get(1));

    assertThat(real.peek(0)).isSameAs(nodes.get(0));
    assertThat(real.peek(1)).isNull();
    assertThat(real.peek(2)).isSameAs(nodes.get(2));
  }

  @Test
  void itsSizeCountsNoGap() {
    List<RunQueue.Node> nodes = Stream.generate(RunQueue.Node::new).limit(3).toList();
    nodes.forEach(real::enlist);

    real.remove(nodes.get(1));

    assertThat(real.size()).isEqualTo(2);
  }

  @Test
  void aRefundedQueueLeavesTheListThatItWasIn() {
    RunQueue.Node node = new RunQueue.Node();
    IntrusiveList<RunQueue.Node> other = new IntrusiveList<>();
    other.addLast(node);

    real.enlistRefunded(node);

    assertThat(other.isEmpty()).isTrue();
  }
}
