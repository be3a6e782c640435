/** What users' threads do to a software queue: add to it, wait for it, and end it. */
@NullMarked
package dev.fenceline.executor.queue;

import org.jspecify.annotations.NullMarked;
