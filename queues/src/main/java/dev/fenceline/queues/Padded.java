package dev.fenceline.queues;

/**
 * A cache line of nothing ahead of a subclass's fields. The JVM reorders fields within a class, but
 * lays out a superclass's first. A class that must also be clear of the next object ends in a
 * subclass with eight unused longs.
 */
public abstract class Padded {
  int afterHeader;
  long before1, before2, before3, before4, before5, before6, before7;
}
