package dev.fenceline.device.opencl;

import dev.fenceline.queues.Lifetime;

/**
 * The last event of a batch, for other hardware queues to wait on. Their workers hold it, so that
 * its poller cannot release it under them.
 */
final class BatchEndEvent {

  final long event;
  final Lifetime lifetime;

  BatchEndEvent(Context context, long event) {
    context.objects.retain(ObjectCalls.Type.EVENT, event);
    this.event = event;
    this.lifetime = new Lifetime(() -> context.release(ObjectCalls.Type.EVENT, event));
  }
}
