package dev.fenceline.device.kit;

/**
 * With no defect the device passes, so each rejection in {@link RejectionTest} is for its defect.
 */
class PlainDeviceConformanceTest extends DeviceConformance<Runnable> {
  @Override
  protected Fixture<Runnable> newFixture() {
    return Fixture.ofRunnables(new PlainDevice(null));
  }
}
