/** The manual's pictures. */
@NullMarked
package dev.fenceline.examples.picture;

import org.jspecify.annotations.NullMarked;
