/** Runs the user's rescue hook after failures and missed checkpoints. */
@NullMarked
package dev.fenceline.executor.rescue;

import org.jspecify.annotations.NullMarked;
