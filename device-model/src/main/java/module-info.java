/** What a device is, and models of one. */
@SuppressWarnings("requires-automatic") // HdrHistogram has no module descriptor.
module dev.fenceline.device {
  requires static org.jspecify;
  requires static HdrHistogram;
  requires dev.fenceline.queues;

  exports dev.fenceline.device;
  exports dev.fenceline.device.clock;
  exports dev.fenceline.device.cluster;
  exports dev.fenceline.device.host;
  exports dev.fenceline.device.sed;
}
