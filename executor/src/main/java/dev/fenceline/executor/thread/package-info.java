/** What a thread may do, how it waits, and how users' code is kept off workers and devices. */
@NullMarked
package dev.fenceline.executor.thread;

import org.jspecify.annotations.NullMarked;
