/** An executor's totals as Micrometer's meters. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Micrometer's is one.
module dev.fenceline.micrometer {
  requires static org.jspecify;
  requires transitive dev.fenceline.executor;
  requires transitive micrometer.core;

  exports dev.fenceline.micrometer;
}
