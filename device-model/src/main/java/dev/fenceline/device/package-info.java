/**
 * The interface between an executor and a device. A device's author implements {@link
 * dev.fenceline.device.Device} and {@link dev.fenceline.device.HardwareQueue}; the executor
 * supplies the {@link dev.fenceline.device.Host} and each {@link dev.fenceline.device.Batch}.
 */
@NullMarked
package dev.fenceline.device;

import org.jspecify.annotations.NullMarked;
