/** Software queues, events and fences over a device. */
module dev.fenceline.executor {
  requires static transitive org.jspecify;
  requires transitive dev.fenceline.device;
  requires dev.fenceline.queues;

  exports dev.fenceline.executor;
}
