/** Concurrent building blocks for Fenceline's own modules. Not an API. */
@SuppressWarnings("module") // The friends are compiled after this module.
module dev.fenceline.queues {
  requires static org.jspecify;

  exports dev.fenceline.queues to
      dev.fenceline.device,
      dev.fenceline.device.opencl,
      dev.fenceline.executor;
}
