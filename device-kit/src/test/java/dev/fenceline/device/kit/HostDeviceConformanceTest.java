package dev.fenceline.device.kit;

import dev.fenceline.device.host.HostDevice;

class HostDeviceConformanceTest extends DeviceConformance<Runnable> {
  @Override
  protected Fixture<Runnable> newFixture() {
    return Fixture.ofRunnables(HostDevice.withQueues(2));
  }
}
