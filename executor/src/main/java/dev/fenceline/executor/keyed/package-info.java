/** Tasks that run in order by key, on any free thread of a host device. */
@NullMarked
package dev.fenceline.executor.keyed;

import org.jspecify.annotations.NullMarked;
