/** OpenCL command queues as a device. */
module dev.fenceline.device.opencl {
  requires static org.jspecify;
  requires transitive dev.fenceline.device;
  requires transitive dev.fenceline.executor;
  requires dev.fenceline.queues;
  requires org.lwjgl.natives;
  requires org.lwjgl.opencl;

  exports dev.fenceline.device.opencl;
}
