package dev.fenceline.executor;

import dev.fenceline.executor.core.QueueControl;
import dev.fenceline.executor.event.Point;
import dev.fenceline.executor.lifecycle.ApiAccess;
import dev.fenceline.executor.lifecycle.Engine;

/** The API's side of {@link ApiAccess}. */
final class Internals extends ApiAccess {
  @Override
  public Engine<?> engineOf(Object executor) {
    return ((WorkExecutor<?>) executor).engine();
  }

  @Override
  public Point pointOf(Object event) {
    return ((Event) event).point();
  }

  @Override
  public Object eventAt(Point point) {
    return new Event(null, point);
  }

  @Override
  public Object eventAt(QueueControl<?> queue, Point point) {
    return new Event(queue, point);
  }

  @Override
  public QueueParts<?> partsOf(Object queue) {
    return ((SoftwareQueue<?>) queue).parts();
  }
}
