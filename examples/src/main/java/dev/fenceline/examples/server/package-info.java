/** A server with a scope for each request. */
@NullMarked
package dev.fenceline.examples.server;

import org.jspecify.annotations.NullMarked;
