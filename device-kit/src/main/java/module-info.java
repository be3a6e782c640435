/** Tests that check a device against the contract of the device interface. */
module dev.fenceline.device.kit {
  requires static org.jspecify;
  requires transitive dev.fenceline.device;
  requires transitive org.junit.jupiter.api;

  exports dev.fenceline.device.kit;

  opens dev.fenceline.device.kit; // For JUnit, so that the tests need not be API.
}
