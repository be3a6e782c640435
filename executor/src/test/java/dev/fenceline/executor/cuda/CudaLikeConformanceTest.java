package dev.fenceline.executor.cuda;

import dev.fenceline.device.kit.DeviceConformance;
import dev.fenceline.device.kit.Fixture;

class CudaLikeConformanceTest extends DeviceConformance<Runnable> {
  @Override
  protected Fixture<Runnable> newFixture() {
    return Fixture.ofRunnables(new CudaLikeDevice(2));
  }
}
