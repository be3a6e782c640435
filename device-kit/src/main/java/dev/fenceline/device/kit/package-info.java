/**
 * The conformance kit. A device's author extends {@link dev.fenceline.device.kit.DeviceConformance}
 * in a JUnit test, and supplies a {@link dev.fenceline.device.kit.Fixture}.
 */
@NullMarked
package dev.fenceline.device.kit;

import org.jspecify.annotations.NullMarked;
