/** Graphs of commands, which are built once and launched many times. */
@NullMarked
package dev.fenceline.executor.graph;

import org.jspecify.annotations.NullMarked;
