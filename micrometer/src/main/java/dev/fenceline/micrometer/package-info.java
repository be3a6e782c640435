/** An executor's totals as Micrometer's meters. */
@NullMarked
package dev.fenceline.micrometer;

import org.jspecify.annotations.NullMarked;
