/** A graph that is launched for each image, over buffers from a pool. */
@NullMarked
package dev.fenceline.examples.images;

import org.jspecify.annotations.NullMarked;
