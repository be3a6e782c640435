/** What can be waited for, and how a thread or a future waits for it. It knows no queue. */
@NullMarked
package dev.fenceline.executor.event;

import org.jspecify.annotations.NullMarked;
