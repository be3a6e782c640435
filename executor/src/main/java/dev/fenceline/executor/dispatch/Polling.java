package dev.fenceline.executor.dispatch;

import dev.fenceline.queues.Parker;

/**
 * Polls a hardware queue whose other calls may block. Its own worker can be stuck in the driver
 * behind a command that never ends, and what finished before that must still be seen.
 */
record Polling(Port<?> device) implements Duty {
  @Override
  public void attach() {
    device.attach();
  }

  @Override
  public long serve() {
    return device.poll();
  }

  @Override
  public void detach(Parker parker) {}
}
