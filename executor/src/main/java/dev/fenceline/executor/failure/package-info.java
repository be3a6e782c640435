/** What went wrong, where it reached, and whether anybody has been told. */
@NullMarked
package dev.fenceline.executor.failure;

import org.jspecify.annotations.NullMarked;
