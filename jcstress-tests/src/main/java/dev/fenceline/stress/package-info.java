/** jcstress tests. Each has two actors, which step the dispatcher and the device themselves. */
@NullMarked
package dev.fenceline.stress;

import org.jspecify.annotations.NullMarked;
