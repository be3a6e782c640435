package dev.fenceline.queues;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HandOffTest {
  private static final int THREADS = 3;
  private static final int EACH = 50_000;

  private static final class Item extends Link {
    final int thread;
    final int serial;

    Item(int thread, int serial) {
      this.thread = thread;
      this.serial = serial;
    }
  }

  @Test
  void anInboxKeepsEachThreadsOrder() {
    Inbox<Item> inbox = new Inbox<>();
    inbox.makeRoomFor(THREADS * EACH);
    assertEachThreadsOrderIsKept(inbox::add, inbox::poll);
  }

  @Test
  void aStackKeepsEachThreadsOrder() {
    MpscStack<Item> stack = new MpscStack<>();
    IntrusiveList<Item> list = new IntrusiveList<>();
    assertEachThreadsOrderIsKept(
        stack::push,
        () -> {
          stack.drainTo(list);
          return list.poll();
        });
  }

  @Test
  void anElementMayReturnToTheInboxAsSoonAsItIsTaken() {
    Inbox<Item> inbox = new Inbox<>();
    Item item = new Item(0, 0);
    for (int round = 0; round < 100; round++) {
      inbox.add(item);
      assertThat(inbox.poll()).isSameAs(item);
      assertThat(inbox.poll()).isNull();
    }
  }

  @Test
  void anInboxThatGetsMoreRoomKeepsWhatItHasAndItsOrder() {
    Inbox<Integer> inbox = new Inbox<>();
    for (int element = 0; element < 2000; element++) {
      inbox.makeRoomFor(element + 1);
      inbox.add(element);
    }
    assertThat(inbox.isEmpty()).isFalse();

    assertThat(Stream.generate(inbox::poll).takeWhile(Objects::nonNull))
        .isEqualTo(IntStream.range(0, 2000).boxed().toList());
    assertThat(inbox.isEmpty()).isTrue();
  }

  @Test
  void aNodeLeavesAListFromAnywhere() {
    List<Item> items = IntStream.range(0, 4).mapToObj(i -> new Item(0, i)).toList();
    IntrusiveList<Item> list = new IntrusiveList<>();
    items.forEach(list::addLast);

    items.get(2).unlink();

    assertThat(Stream.generate(list::poll).takeWhile(Objects::nonNull))
        .map(item -> item.serial)
        .containsExactly(0, 1, 3);
  }

  @Test
  void aFailedAttemptMarksTheToken() {
    Token token = new Token();
    assertThat(token.takeOrMark()).isTrue();
    assertThat(token.takeOrMark()).isFalse();
    assertThat(token.release()).isTrue();
    assertThat(token.takeOrMark()).isTrue();
    assertThat(token.release()).isFalse();
  }

  /** The reader sleeps on a doorbell with no spin, so a lost wake-up ends in a timeout. */
  private static void assertEachThreadsOrderIsKept(Consumer<Item> add, Supplier<Item> poll) {
    Doorbell doorbell = new Doorbell(SystemParker.INSTANCE);
    for (int t = 0; t < THREADS; t++) {
      int thread = t;
      Consumer<Item> deliver = add.andThen(item -> doorbell.ring());
      new Thread(() -> IntStream.range(0, EACH).mapToObj(i -> new Item(thread, i)).forEach(deliver))
          .start();
    }
    int[] next = new int[THREADS];
    for (int received = 0; received < THREADS * EACH; ) {
      doorbell.clear();
      Item item = poll.get();
      if (item == null) {
        doorbell.await(Spin.NONE, Deadline.FOREVER);
      } else {
        assertThat(item.serial).isEqualTo(next[item.thread]++);
        received++;
      }
    }
    assertThat(poll.get()).isNull();
  }
}
