/** A device made of host threads. */
@NullMarked
package dev.fenceline.device.host;

import org.jspecify.annotations.NullMarked;
