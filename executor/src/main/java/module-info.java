/** Software queues, events and fences over a device. */
@SuppressWarnings("requires-automatic") // HdrHistogram has no module descriptor.
module dev.fenceline.executor {
  requires static org.jspecify;
  requires transitive dev.fenceline.device;
  requires static jdk.jfr;
  requires static HdrHistogram;
  requires com.lmax.disruptor;
  requires dev.fenceline.queues;

  exports dev.fenceline.executor;
  exports dev.fenceline.executor.graph;
  exports dev.fenceline.executor.keyed;
  exports dev.fenceline.executor.memory;
  exports dev.fenceline.executor.scope;
}
