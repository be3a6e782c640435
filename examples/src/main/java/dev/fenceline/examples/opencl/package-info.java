/** Real kernels, fed by several producers. */
@NullMarked
package dev.fenceline.examples.opencl;

import org.jspecify.annotations.NullMarked;
