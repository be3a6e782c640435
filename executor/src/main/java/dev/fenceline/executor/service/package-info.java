/**
 * A shared queue of {@link java.lang.Runnable}s as an {@link java.util.concurrent.ExecutorService}.
 */
@NullMarked
package dev.fenceline.executor.service;

import org.jspecify.annotations.NullMarked;
