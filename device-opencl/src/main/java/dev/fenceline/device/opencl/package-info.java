/**
 * A real device: OpenCL 1.2 or later, through LWJGL. Start at {@link
 * dev.fenceline.device.opencl.OpenClDevice}.
 */
@NullMarked
package dev.fenceline.device.opencl;

import org.jspecify.annotations.NullMarked;
