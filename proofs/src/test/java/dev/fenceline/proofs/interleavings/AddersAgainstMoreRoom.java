package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.Inbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** G9: a full inbox loses nothing while it is given more room, and its reader frees a slot. */
final class AddersAgainstMoreRoom extends Race {
  private static final int FIRST_SIZE = 16;

  private final Inbox<Integer> inbox = new Inbox<>();
  private final List<Integer> taken = new ArrayList<>();

  AddersAgainstMoreRoom() {
    IntStream.range(0, FIRST_SIZE - 1).forEach(inbox::add);
  }

  @Override
  public List<Act> actors() {
    return List.of(
        () -> inbox.add(FIRST_SIZE - 1), this::addOneMore, () -> inbox.add(inbox.poll()));
  }

  private void addOneMore() {
    inbox.makeRoomFor(FIRST_SIZE + 1);
    inbox.add(FIRST_SIZE);
  }

  @Override
  public void verify() {
    Stream.generate(inbox::poll).takeWhile(Objects::nonNull).forEach(taken::add);
    assertThat(taken)
        .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(0, FIRST_SIZE).boxed().toList());
    assertThat(inbox.isEmpty()).isTrue();
  }
}
