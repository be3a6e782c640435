package dev.fenceline.proofs.interleavings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.IntrusiveList;
import dev.fenceline.queues.Link;
import dev.fenceline.queues.MpscStack;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** G4: a node is visible as soon as its push returns, and none is lost or taken twice. */
final class PushAgainstDrain extends Race {

  private final MpscStack<Link> stack = new MpscStack<>();
  private final IntrusiveList<Link> taken = new IntrusiveList<>();
  private final Link own = new Link() {};
  private final Link other = new Link() {};

  @Override
  public List<Act> actors() {
    return List.of(() -> stack.push(other), this::pushAndDrain);
  }

  private void pushAndDrain() {
    stack.push(own);
    stack.drainTo(taken);
  }

  @Override
  public void verify() {
    assertThat(own.isLinked()).isTrue();
    stack.drainTo(taken);
    assertThat(Stream.generate(taken::poll).takeWhile(Objects::nonNull))
        .containsExactlyInAnyOrder(own, other);
  }
}
