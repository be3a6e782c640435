package dev.fenceline.executor.keyed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import java.util.List;

/**
 * A task that the inbox has accepted is taken by the revocation, and none is accepted after that.
 */
public final class PushAgainstRevocation extends Race {
  private final TaskInbox inbox = new TaskInbox(0);
  private final Task task = new Task("key", null, null);
  private boolean isAccepted;
  private Task taken;

  public PushAgainstRevocation() {
    inbox.allow(2);
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> isAccepted = inbox.tryPush(task), () -> taken = inbox.revokeAndTakeAll());
  }

  @Override
  public void verify() {
    assertThat(taken).isSameAs(isAccepted ? task : null);
    assertThat(inbox.takeAll()).isNull();
  }
}
