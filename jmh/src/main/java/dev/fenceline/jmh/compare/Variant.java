package dev.fenceline.jmh.compare;

import dev.fenceline.jmh.peers.Peer;
import dev.fenceline.jmh.scenarios.Scenario;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;

/** One benchmark with one set of parameters: what a fork runs. */
record Variant(Class<? extends Scenario> scenario, String method, Map<String, String> parameters) {
  static final int KEYS_IN_A_SMALL_HEAP = 1_000_000;

  static Variant of(Class<? extends Scenario> scenario, String method) {
    return new Variant(scenario, method, Map.of());
  }

  Variant with(String parameter, Object value) {
    Map<String, String> more = new LinkedHashMap<>(parameters);
    more.put(parameter, value.toString());
    return new Variant(scenario, method, more);
  }

  Variant on(Peer peer) {
    return with("peer", peer);
  }

  List<Variant> onEach(List<Peer> peers) {
    return peers.stream().map(this::on).toList();
  }

  boolean isOnAPeer() {
    return !parameters
        .getOrDefault("peer", Peer.FENCELINE.name())
        .startsWith(Peer.FENCELINE.name());
  }

  /** A growing heap would charge whoever allocates for the first touch of each page. */
  String[] heapOptions() {
    int mebibytes = String.valueOf(KEYS_IN_A_SMALL_HEAP).equals(parameters.get("keys")) ? 256 : 512;
    return new String[] {"-Xms" + mebibytes + "m", "-Xmx" + mebibytes + "m", "-XX:+AlwaysPreTouch"};
  }

  /** As a peer is named in a report. */
  String shortName() {
    return parameters.getOrDefault("peer", method).toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  ChainedOptionsBuilder select(ChainedOptionsBuilder options) {
    parameters.forEach(options::param);
    return options.include(Pattern.quote(scenario.getName() + "." + method) + "$");
  }

  @Override
  public String toString() {
    return (scenario.getSimpleName() + "." + method + " " + String.join(" ", parameters.values()))
        .strip();
  }
}
