/** A stream of account events, applied in order by key. */
@NullMarked
package dev.fenceline.examples.accounts;

import org.jspecify.annotations.NullMarked;
