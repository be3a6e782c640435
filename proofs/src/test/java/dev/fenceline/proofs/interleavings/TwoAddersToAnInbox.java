package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.Inbox;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** G9: two adders each get a slot, and a reader between them takes an element only once. */
final class TwoAddersToAnInbox extends Race {

  private final Inbox<String> inbox = new Inbox<>();
  private String polled;

  @Override
  public List<Act> actors() {
    return List.of(() -> inbox.add("one"), this::addAndPoll);
  }

  private void addAndPoll() {
    inbox.add("other");
    polled = inbox.poll();
  }

  @Override
  public void verify() {
    assertThat(Stream.of(polled, inbox.poll(), inbox.poll()).filter(Objects::nonNull))
        .containsExactlyInAnyOrder("one", "other");
    assertThat(inbox.isEmpty()).isTrue();
  }
}
