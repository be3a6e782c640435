package dev.fenceline.executor.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TaskInboxTest {
  @ParameterizedTest
  @ValueSource(ints = {0, -3, Integer.MAX_VALUE - 3})
  void itTakesWhatWasAllowedInOrderAsItsSequenceOverflows(int first) {
    TaskInbox inbox = new TaskInbox(first);
    assertThat(pushAll(inbox)).isZero();

    for (int round = 0; round < 3; round++) {
      inbox.allow(5);
      assertThat(pushAll(inbox)).isEqualTo(5);
      assertThat(keysFrom(inbox.takeAll())).containsExactly(0, 1, 2, 3, 4);
      assertThat(inbox.takeAll()).isNull();
    }
  }

  @Test
  void aRevocationTakesWhatWasPushedAndRefusesTheRest() {
    TaskInbox inbox = new TaskInbox(0);
    inbox.allow(5);
    inbox.tryPush(new Task("early", null, null));

    assertThat(keysFrom(inbox.revokeAndTakeAll())).containsExactly("early");

    assertThat(pushAll(inbox)).isZero();
    inbox.allow(2);
    assertThat(pushAll(inbox)).isEqualTo(2);
    assertThat(keysFrom(inbox.revokeAndTakeAll())).containsExactly(0, 1);
  }

  private static int pushAll(TaskInbox inbox) {
    int count = 0;
    while (inbox.tryPush(new Task(count, null, null))) {
      count++;
    }
    return count;
  }

  private static List<Object> keysFrom(Task oldest) {
    return Stream.iterate(oldest, Objects::nonNull, task -> task.next)
        .map(task -> task.key)
        .toList();
  }
}
