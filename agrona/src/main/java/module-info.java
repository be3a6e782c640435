/** Agrona's idle strategies and agents, for hosts that own their threads. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Agrona's is one.
module dev.fenceline.agrona {
  requires static org.jspecify;
  requires transitive dev.fenceline.executor;
  requires transitive org.agrona;

  exports dev.fenceline.agrona;
}
