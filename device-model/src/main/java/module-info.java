/** What a device is, and models of one. */
module dev.fenceline.device {
  requires static transitive org.jspecify;
  requires com.lmax.disruptor;
  requires dev.fenceline.queues;

  exports dev.fenceline.device;
  exports dev.fenceline.device.host;
}
