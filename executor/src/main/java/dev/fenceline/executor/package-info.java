/**
 * The users' API. Start with {@link dev.fenceline.executor.WorkExecutor}.
 *
 * <p>Each type says which threads may call it, and which of its methods block. In all of Fenceline,
 * a null argument throws {@link java.lang.NullPointerException}. The text of a message or a {@code
 * toString} is for people, and may change.
 */
@NullMarked
package dev.fenceline.executor;

import org.jspecify.annotations.NullMarked;
