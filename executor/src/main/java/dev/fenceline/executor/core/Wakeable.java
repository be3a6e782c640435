package dev.fenceline.executor.core;

/** Whatever gets a thread to come and dispatch. */
interface Wakeable {
  /** Any thread, after it has published work. Returns false if no thread may ever come again. */
  boolean wake();
}
