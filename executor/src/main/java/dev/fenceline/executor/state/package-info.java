/**
 * The state of one software queue that its producer, its dispatcher, its device and its waiters
 * share. Nothing here wakes a dispatcher or calls a device.
 */
@NullMarked
package dev.fenceline.executor.state;

import org.jspecify.annotations.NullMarked;
