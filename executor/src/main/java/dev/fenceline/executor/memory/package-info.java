/** Buffers that are handed out in stream order. */
@NullMarked
package dev.fenceline.executor.memory;

import org.jspecify.annotations.NullMarked;
