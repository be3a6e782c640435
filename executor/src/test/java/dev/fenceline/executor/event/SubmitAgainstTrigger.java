package dev.fenceline.executor.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.SystemParker;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** G12: a future that is listed as the last trigger ends still gets one. */
public final class SubmitAgainstTrigger extends Race {
  private final FutureCompleter completer = FutureCompleter.forExecutor(null, null);
  private final Line queue = Line.timeline("queue", SystemParker.INSTANCE);
  private final AtomicInteger started = new AtomicInteger();
  private final CommandFutures futures = new CommandFutures(this::onTriggerStarted);
  private final Command second = new Command(2);
  private Runnable firstTrigger;

  public SubmitAgainstTrigger() {
    submit(new Command(1));
    queue.signal(1);
    futures.completeUpTo(queue.at(1), new CommandCursor(() -> false, false), () -> false);
  }

  @Override
  public List<Act> actors() {
    return List.of(() -> submit(second), () -> firstTrigger.run());
  }

  @Override
  public void verify() {
    assertThat(started).hasValueGreaterThan(1);
    assertThat(futures.mayHaveAnyUpTo(2)).isTrue();
  }

  private void submit(Command command) {
    futures.add(command);
    command.isAccepted = true;
    futures.watch(command);
  }

  private void onTriggerStarted(Leaf at, Runnable action) {
    if (started.getAndIncrement() == 0) {
      firstTrigger = action;
    }
  }

  private final class Command extends CommandCompletion<Void> {
    volatile boolean isAccepted;

    Command(long end) {
      super(SubmitAgainstTrigger.this.completer);
      this.end = end;
    }

    @Override
    public Leaf point() {
      return queue.at(end);
    }

    @Override
    protected void complete() {
      giveOutcome(null, null);
    }

    @Override
    protected Leaf nextTrigger() {
      return isAccepted ? point() : null;
    }
  }
}
