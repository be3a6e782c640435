/** The jitter report: single calls, timed one by one, from a JVM's very first. */
@NullMarked
package dev.fenceline.jmh.jitter;

import org.jspecify.annotations.NullMarked;
