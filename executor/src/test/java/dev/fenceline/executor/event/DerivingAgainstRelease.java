package dev.fenceline.executor.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.rig.Race;
import dev.fenceline.queues.SystemParker;
import java.util.List;

/** A future that is derived just as its source is over does not keep that source. */
public final class DerivingAgainstRelease extends Race {
  private final Leaf point = Line.timeline("queue", SystemParker.INSTANCE).at(1);
  private final FutureSource source = new Command();
  private FutureContext derived;

  @Override
  public List<Act> actors() {
    return List.of(() -> derived = source.forDerived(), source::releaseFromDerivedFutures);
  }

  @Override
  public void verify() {
    assertThat(derived.point()).isNull();
  }

  /** It keeps its point, so a context that still has it gives that point. */
  private final class Command extends CommandCompletion<Void> {
    Command() {
      super(FutureCompleter.forExecutor(null, null));
    }

    @Override
    public Leaf point() {
      return point;
    }

    @Override
    protected void complete() {}

    @Override
    protected Leaf nextTrigger() {
      return null;
    }
  }
}
