package dev.fenceline.executor.core;

import dev.fenceline.executor.core.Directives.Placed;
import dev.fenceline.executor.event.Dependency;
import dev.fenceline.executor.event.WaitSources;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the waits of a queue for one thread, as the points of one epoch depend on them. A wait
 * moves from a shared ring to the directives, and from there to the epoch's sources. Those are read
 * in the same order, so that one which moves meanwhile is not missed.
 */
final class DependencyReader implements Dependency.Reader {
  private final QueueState<?> queue;
  private final @Nullable WaitSources sources;
  private final Directives.Reader directives;

  /** The waits before this position have been read. */
  private long start;

  DependencyReader(QueueState<?> queue, @Nullable WaitSources sources) {
    this.queue = queue;
    this.sources = sources;
    this.directives = queue.directives.new Reader();
  }

  @Override
  public void readUpTo(long end, Consumer<Dependency> action) {
    if (end <= start) {
      return;
    }
    if (queue.sharedRing != null) {
      queue.sharedRing.forEachPacked(start, end, (placed, epoch) -> read(placed, epoch, action));
    }
    directives.readUpTo(end, placed -> read(placed, queue.epochAt(placed.position()), action));
    Placed onDevice = queue.deviceWait;
    if (onDevice != null && onDevice.position() >= start && onDevice.position() < end) {
      read(onDevice, queue.epochAt(onDevice.position()), action);
    }
    if (sources != null) {
      sources
          .between(start, end)
          .forEach(leaf -> action.accept(new Dependency(leaf, Dependency.Kind.COVERS)));
    }
    start = end;
  }

  private void read(Placed placed, Epoch epoch, Consumer<Dependency> action) {
    if (placed.directive() instanceof Wait wait) {
      long epochOfPoint = sources == null ? Long.MAX_VALUE : sources.epochNumber;
      wait.dependencies(epoch, placed.position(), epochOfPoint).forEach(action);
    }
  }
}
