/** A server with a queue for each request. */
@NullMarked
package dev.fenceline.examples.server;

import org.jspecify.annotations.NullMarked;
