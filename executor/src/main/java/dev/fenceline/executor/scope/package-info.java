/** One request's queues, deadline and resources, which end together. */
@NullMarked
package dev.fenceline.executor.scope;

import org.jspecify.annotations.NullMarked;
