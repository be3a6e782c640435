package dev.fenceline.executor.failure;

/**
 * Makes the exception that tells a user of a {@link Failure}. That class is part of the API, which
 * passes its constructor in, so no inner package depends on the API's.
 */
public interface ExceptionFactory<X extends RuntimeException> {
  X create(String message, String origin, long position, long furtherFailures, Throwable cause);
}
