/** A pipeline over two devices: plan on the host, fire on a SED, and log on the host again. */
@NullMarked
package dev.fenceline.examples.stages;

import org.jspecify.annotations.NullMarked;
