/** The users' API. Start with {@link dev.fenceline.executor.WorkExecutor}. */
@NullMarked
package dev.fenceline.executor;

import org.jspecify.annotations.NullMarked;
