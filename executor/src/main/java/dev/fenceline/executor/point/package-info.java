/** What can be waited for, whatever it comes from. Knows no queue. */
@NullMarked
package dev.fenceline.executor.point;

import org.jspecify.annotations.NullMarked;
