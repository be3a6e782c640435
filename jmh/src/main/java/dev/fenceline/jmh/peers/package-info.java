/** Fenceline and its peers, behind one interface. Each runs its commands on one consumer thread. */
@NullMarked
package dev.fenceline.jmh.peers;

import org.jspecify.annotations.NullMarked;
