/** The demo: real work on four queues, then the two defects of polling, measured. */
@NullMarked
package dev.fenceline.examples.demo;

import org.jspecify.annotations.NullMarked;
