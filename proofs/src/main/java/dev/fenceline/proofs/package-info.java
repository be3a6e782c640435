/**
 * The rig that all the proofs share: an executor with no threads, and broken twins of its classes.
 */
@NullMarked
package dev.fenceline.proofs;

import org.jspecify.annotations.NullMarked;
