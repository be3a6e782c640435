package dev.fenceline.queues;

/**
 * With the header, 56 bytes of nothing ahead of a subclass's fields, which is as far as their cache
 * line can reach. The JVM reorders fields within a class, but lays out a superclass's first. A
 * class that must also be clear of the next object ends in a subclass with seven unused longs.
 */
public abstract class Padded {
  int afterHeader;
  long before1, before2, before3, before4, before5;
}
