/** The polling runtime that Fenceline replaces, and the means to put both under one load. */
@NullMarked
package dev.fenceline.examples.baseline;

import org.jspecify.annotations.NullMarked;
