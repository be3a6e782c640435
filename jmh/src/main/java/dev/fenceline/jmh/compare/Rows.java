package dev.fenceline.jmh.compare;

import static dev.fenceline.jmh.peers.Peer.BARE_RING_PARK;
import static dev.fenceline.jmh.peers.Peer.BARE_RING_SPIN;
import static dev.fenceline.jmh.peers.Peer.BARE_RING_YIELD;
import static dev.fenceline.jmh.peers.Peer.DISRUPTOR_BLOCK;
import static dev.fenceline.jmh.peers.Peer.DISRUPTOR_SLEEP;
import static dev.fenceline.jmh.peers.Peer.DISRUPTOR_SPIN;
import static dev.fenceline.jmh.peers.Peer.DISRUPTOR_YIELD;
import static dev.fenceline.jmh.peers.Peer.FENCELINE;
import static dev.fenceline.jmh.peers.Peer.FENCELINE_SHARED;
import static dev.fenceline.jmh.peers.Peer.FUTURES;
import static dev.fenceline.jmh.peers.Peer.GUAVA_ON_A_POOL;
import static dev.fenceline.jmh.peers.Peer.GUAVA_ON_FORK_JOIN;
import static dev.fenceline.jmh.peers.Peer.JCTOOLS_PARK;
import static dev.fenceline.jmh.peers.Peer.JCTOOLS_SPIN;
import static dev.fenceline.jmh.peers.Peer.JCTOOLS_SPIN_THEN_YIELD;
import static dev.fenceline.jmh.peers.Peer.JCTOOLS_YIELD;
import static dev.fenceline.jmh.peers.Peer.NETTY;
import static dev.fenceline.jmh.peers.Peer.NO_QUEUE;
import static dev.fenceline.jmh.peers.Peer.POLLING;
import static dev.fenceline.jmh.peers.Peer.THREAD_POOL;

import dev.fenceline.jmh.peers.KeyedPeer;
import dev.fenceline.jmh.peers.Peer;
import dev.fenceline.jmh.scenarios.AfterIdleness;
import dev.fenceline.jmh.scenarios.BareThreads;
import dev.fenceline.jmh.scenarios.BesideABusyThread;
import dev.fenceline.jmh.scenarios.BesideAFlood;
import dev.fenceline.jmh.scenarios.Bystanders;
import dev.fenceline.jmh.scenarios.Clients;
import dev.fenceline.jmh.scenarios.ColdKey;
import dev.fenceline.jmh.scenarios.Composition;
import dev.fenceline.jmh.scenarios.Graphs;
import dev.fenceline.jmh.scenarios.HighBehindNormalWork;
import dev.fenceline.jmh.scenarios.HighBesideAFence;
import dev.fenceline.jmh.scenarios.Keys;
import dev.fenceline.jmh.scenarios.ManyQueues;
import dev.fenceline.jmh.scenarios.ManyWaiters;
import dev.fenceline.jmh.scenarios.NewJvm;
import dev.fenceline.jmh.scenarios.RoundTrips;
import dev.fenceline.jmh.scenarios.Saturation;
import dev.fenceline.jmh.scenarios.Values;
import dev.fenceline.jmh.scenarios.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** The comparison's rows. A peer's tunings are tried where they can win. */
final class Rows {
  private static final Variant SATURATION = Variant.of(Saturation.class, "saturate");
  private static final Variant ONE_PRODUCER = noOps(1, Work.CONSTANT).on(FENCELINE);
  private static final List<Peer> JCTOOLS = List.of(JCTOOLS_SPIN, JCTOOLS_YIELD, JCTOOLS_PARK);

  /**
   * The fastest that a ring can be. The multi-producer ring is included, since its consumer
   * sometimes keeps a better distance.
   */
  private static final List<Peer> RINGS =
      List.of(BARE_RING_SPIN, BARE_RING_YIELD, BARE_RING_PARK, JCTOOLS_YIELD, JCTOOLS_PARK);

  private static final List<Peer> FOR_MANY =
      List.of(JCTOOLS_YIELD, JCTOOLS_PARK, DISRUPTOR_YIELD, DISRUPTOR_SLEEP, NETTY);
  private static final List<Peer> SLOW = List.of(THREAD_POOL, FUTURES, POLLING);
  private static final int SMALL_QUEUE = 16;

  private final List<Row> rows = new ArrayList<>();

  private Rows() {}

  static List<Row> all() {
    Rows all = new Rows();
    all.oneProducer();
    all.manyProducers();
    all.sharedQueue();
    all.manyQueues();
    all.clients();
    all.roundTrips();
    all.newJvm();
    all.flood();
    all.bystanders();
    all.composition();
    all.values();
    all.keys();
    all.hotKeys();
    all.graphs();
    all.idleness();
    return List.copyOf(all.rows);
  }

  private void oneProducer() {
    for (Work work : List.of(Work.CONSTANT, Work.FRESH)) {
      Variant one = noOps(1, work);
      String title = "no-ops, 1 producer, " + nameOf(work);
      rate("one", title + ": JCTools", one, JCTOOLS);
      rate("one", title + ": the fastest ring", one, RINGS);
      rate("one", title + ": the others", one, List.of(DISRUPTOR_SPIN, DISRUPTOR_YIELD, NETTY));
    }
    rate("one", "no-ops, 1 producer: pools and polling", noOps(1, Work.CONSTANT), SLOW);
    alone("one", "allocation a command, with the waits for room", Figure.BYTES, ONE_PRODUCER);
    rate(
        "busy",
        "1 µs commands: no queue at all",
        noOps(1, Work.ONE_MICROSECOND),
        List.of(NO_QUEUE));
    rate(
        "busy",
        "10 µs commands: no queue at all",
        noOps(1, Work.TEN_MICROSECONDS),
        List.of(NO_QUEUE));
  }

  private void manyProducers() {
    rate("four", "no-ops, 4 producers, constant", noOps(4, Work.CONSTANT), FOR_MANY);
    rate("four", "no-ops, 4 producers, fresh", noOps(4, Work.FRESH), FOR_MANY);
    rate("four", "no-ops, 4 producers, fresh: pools and polling", noOps(4, Work.FRESH), SLOW);
    for (int producers : manyProducersFor(Runtime.getRuntime().availableProcessors())) {
      Variant many = noOps(producers, Work.FRESH);
      String title = "no-ops, " + producers + " producers, fresh";
      rate("many", title, many, FOR_MANY);
      add(
          "many",
          title + ": our own 4",
          Figure.RATE,
          many.on(FENCELINE),
          List.of(noOps(4, Work.FRESH).on(FENCELINE)));
    }
  }

  /**
   * A larger machine also gets as many as half its cores, and one for each core but the consumer's.
   */
  static List<Integer> manyProducersFor(int cores) {
    return Stream.of(16, 64, cores / 2, cores - 1)
        .filter(count -> count > 4)
        .distinct()
        .sorted()
        .toList();
  }

  private void sharedQueue() {
    Variant four = noOps(4, Work.FRESH);
    add(
        "shared",
        "no-ops, 4 producers on one shared queue, fresh",
        Figure.RATE,
        four.on(FENCELINE_SHARED),
        four.onEach(List.of(JCTOOLS_YIELD, JCTOOLS_PARK)));
    alone(
        "shared",
        "allocation a command on that queue",
        Figure.BYTES,
        noOps(4, Work.CONSTANT).on(FENCELINE_SHARED));
  }

  private void manyQueues() {
    rate(
        "queues",
        "10,000 queues fed at random, fresh",
        Variant.of(ManyQueues.class, "saturate"),
        List.of(GUAVA_ON_A_POOL, GUAVA_ON_FORK_JOIN));
  }

  private void clients() {
    Variant clients = Variant.of(Clients.class, "saturate");
    add(
        "clients",
        "5,000 clients with a queue for each request: 100 clients",
        Figure.RATE,
        clients.with("clients", 5000),
        List.of(clients.with("clients", 100)));
  }

  private void newJvm() {
    newJvm("a new JVM's first million commands", "commands", JCTOOLS);
    newJvm("a new JVM's first 20,000 round trips", "roundTrips", List.of(THREAD_POOL));
  }

  private void newJvm(String title, String method, List<Peer> peers) {
    Variant variant = Variant.of(NewJvm.class, method);
    against("cold", title, Figure.MEAN, variant, peers);
    against("cold", title + ", classes loaded", Figure.MEAN, variant.with("loaded", true), peers);
  }

  private void roundTrips() {
    Variant call = Variant.of(RoundTrips.class, "call");
    String title = "enqueue and synchronize: ";
    against("trip", title + "polling", Figure.MEDIAN, call, List.of(POLLING));
    against(
        "trip",
        title + "spinning peers",
        Figure.MEDIAN,
        call,
        List.of(JCTOOLS_SPIN, DISRUPTOR_SPIN));
    against(
        "trip", title + "parking peers", Figure.MEDIAN, call, List.of(THREAD_POOL, FUTURES, NETTY));
    against(
        "contended",
        title + "beside a busy thread",
        Figure.MEAN,
        Variant.of(BesideABusyThread.class, "call"),
        List.of(JCTOOLS_SPIN_THEN_YIELD));
    alone(
        "trip",
        "allocation for a synchronize",
        Figure.BYTES,
        Variant.of(RoundTrips.class, "callConstant").on(FENCELINE));
  }

  private void flood() {
    Variant call = Variant.of(BesideAFlood.class, "call");
    List<Peer> peers = List.of(JCTOOLS_YIELD, DISRUPTOR_BLOCK, THREAD_POOL, NETTY);
    against("flood", "beside a flood, median: queues", Figure.MEDIAN, call, peers);
    against("flood", "beside a flood, p99: queues", Figure.P99, call, peers);
    // A chain has one task in its executor at a time, and so keeps its backlog out of the way too.
    List<Peer> chain = List.of(FUTURES);
    against("flood", "beside a flood, median: chained futures", Figure.MEDIAN, call, chain);
    against("flood", "beside a flood, p99: chained futures", Figure.P99, call, chain);
    rate("flood", "the flood's rate: chained futures", call, chain);
    add(
        "flood",
        "the flood's rate: no queue at all",
        Figure.RATE,
        call.on(FENCELINE),
        List.of(noOps(1, Work.TEN_MICROSECONDS).on(NO_QUEUE)));
    List<Peer> small = List.of(JCTOOLS_YIELD, DISRUPTOR_YIELD, THREAD_POOL);
    add(
        "flood",
        "beside a flood, median: 16 slots",
        Figure.MEDIAN,
        call.on(FENCELINE),
        call.with("slots", SMALL_QUEUE).onEach(small));
    add(
        "flood",
        "no-ops, 1 producer: 16 slots",
        Figure.RATE,
        ONE_PRODUCER,
        noOps(1, Work.CONSTANT).with("slots", SMALL_QUEUE).onEach(small));
    alone(
        "priority",
        "high priority beside 4,000 and a fence, median",
        Figure.MEDIAN,
        Variant.of(HighBesideAFence.class, "call"));
  }

  private void bystanders() {
    Variant beside = Variant.of(Bystanders.class, "saturate");
    Variant idle = beside.with("others", Bystanders.Others.IDLE_QUEUES);
    add(
        "bystanders",
        "no-ops beside a waiter: undisturbed",
        Figure.RATE,
        beside.with("others", Bystanders.Others.WAITER),
        List.of(ONE_PRODUCER));
    add(
        "bystanders",
        "no-ops beside 10,000 idle queues: none",
        Figure.RATE,
        idle,
        List.of(ONE_PRODUCER));
    alone("bystanders", "heap kept by an unused queue", Figure.BYTES_A_QUEUE, idle);
    Variant crowd = Variant.of(ManyWaiters.class, "complete");
    for (ManyWaiters.Waiting waiting :
        List.of(ManyWaiters.Waiting.FUTURES, ManyWaiters.Waiting.THREADS)) {
      add(
          "crowd",
          "a completion, 10,000 " + nameOf(waiting) + " waiting: none",
          Figure.MEAN,
          crowd.with("waiting", waiting),
          List.of(crowd.with("waiting", ManyWaiters.Waiting.NOBODY)));
    }
  }

  private void composition() {
    add(
        "chain",
        "a hop between two exclusive queues",
        Figure.MEAN,
        Variant.of(Composition.class, "chainOfWaits"),
        List.of(Variant.of(Composition.class, "chainOfFutures")));
    add(
        "short",
        "open, enqueue 4, close",
        Figure.MEAN,
        Variant.of(Composition.class, "shortQueue"),
        List.of(Variant.of(Composition.class, "shortFutures")));
  }

  private void values() {
    values("a future for each command", "burst", false);
    values("a future and a continuation for each command", "burst", true);
    values("submit and join", "one", false);
  }

  private void values(String title, String method, boolean continued) {
    add(
        "values",
        title,
        Figure.MEAN,
        Variant.of(Values.class, method).with("continued", continued),
        List.of(Variant.of(Values.class, method + "OfFutures").with("continued", continued)));
  }

  private void keys() {
    Variant keys =
        Variant.of(Keys.class, "saturate")
            .with("threads", Math.max(2, Runtime.getRuntime().availableProcessors()));
    KeyedPeer[] sequential = {
      KeyedPeer.GUAVA_ON_A_POOL,
      KeyedPeer.GUAVA_ON_FORK_JOIN,
      KeyedPeer.THREADLY_ON_ITS_POOL,
      KeyedPeer.THREADLY_ON_FORK_JOIN
    };
    for (int producers : List.of(1, 4)) {
      for (int hotPercent : List.of(0, 30)) {
        Variant variant = keys.with("producers", producers).with("hotPercent", hotPercent);
        String title =
            "10,000 keys, %s, %s: "
                .formatted(
                    hotPercent == 0 ? "even" : "30% on one",
                    producers == 1 ? "1 producer" : "4 producers");
        byKey("keys", title + "Guava and Threadly", Figure.RATE, variant, sequential);
        byKey("keys", title + "stripes", Figure.RATE, variant, KeyedPeer.STRIPES);
      }
    }
    Variant million = keys.with("keys", Variant.KEYS_IN_A_SMALL_HEAP);
    String title = "a million keys in 256 MiB: ";
    byKey(
        "million",
        title + "Guava and Threadly",
        Figure.RATE,
        million,
        KeyedPeer.GUAVA_WEAK,
        KeyedPeer.THREADLY_ON_ITS_POOL,
        KeyedPeer.THREADLY_ON_FORK_JOIN);
    byKey("million", title + "stripes", Figure.RATE, million, KeyedPeer.STRIPES);
  }

  private void hotKeys() {
    Variant two =
        Variant.of(Keys.class, "saturate")
            .with("keys", 2)
            .with("spacing", 2)
            .with("work", Work.TWENTY_MICROSECONDS);
    String title = "20 µs tasks on two keys of one stripe: ";
    add(
        "hot",
        title + "no queue at all",
        Figure.RATE,
        two.with("peer", KeyedPeer.FENCELINE),
        List.of(Variant.of(BareThreads.class, "noQueue")));
    byKey(
        "hot",
        title + "the peers",
        Figure.RATE,
        two,
        KeyedPeer.GUAVA_ON_A_POOL,
        KeyedPeer.THREADLY_ON_ITS_POOL,
        KeyedPeer.STRIPES);
    Variant cold = Variant.of(ColdKey.class, "call");
    title = "a cold key beside two hot ones, p99: ";
    byKey(
        "hot",
        title + "the peers' defaults",
        Figure.P99,
        cold,
        KeyedPeer.GUAVA_ON_A_POOL,
        KeyedPeer.THREADLY_ON_ITS_POOL,
        KeyedPeer.STRIPES);
    byKey("hot", title + "a small cycle", Figure.P99, cold, KeyedPeer.THREADLY_SMALL_CYCLE);
    Variant lending = Variant.of(HighBehindNormalWork.class, "awaitNormalWork");
    add(
        "priority",
        "a high queue behind normal work, beside bulk: that work alone",
        Figure.MEAN,
        lending,
        List.of(lending.with("besideBulk", false)));
  }

  private void byKey(
      String group, String title, Figure figure, Variant variant, KeyedPeer... peers) {
    add(
        group,
        title,
        figure,
        variant.with("peer", KeyedPeer.FENCELINE),
        Stream.of(peers).map(peer -> variant.with("peer", peer)).toList());
  }

  private void graphs() {
    for (Graphs.Shape shape : Graphs.Shape.values()) {
      Function<String, Variant> way =
          method -> Variant.of(Graphs.class, method).with("shape", shape);
      String title = "a graph of 100 no-ops, " + shape.name().toLowerCase(Locale.ROOT) + ": ";
      add(
          "graphs",
          title + "futures",
          Figure.MEAN,
          way.apply("launch"),
          List.of(way.apply("poolFutures"), way.apply("forkJoinFutures")));
      add(
          "graphs",
          title + "our own calls",
          Figure.MEAN,
          way.apply("launch"),
          List.of(way.apply("byHand")));
    }
  }

  private void idleness() {
    against(
        "idle",
        "a command after 100 ms idle",
        Figure.MEDIAN,
        Variant.of(AfterIdleness.class, "call").with("rehearsalMillis", 3000),
        List.of(THREAD_POOL));
    alone("idle", "CPU while idle", Figure.CORES, noOps(0, Work.CONSTANT).on(FENCELINE));
  }

  private void rate(String group, String title, Variant variant, List<Peer> peers) {
    against(group, title, Figure.RATE, variant, peers);
  }

  private void against(
      String group, String title, Figure figure, Variant variant, List<Peer> peers) {
    add(group, title, figure, variant.on(FENCELINE), variant.onEach(peers));
  }

  private void alone(String group, String title, Figure figure, Variant ours) {
    add(group, title, figure, ours, List.of());
  }

  private void add(String group, String title, Figure figure, Variant ours, List<Variant> peers) {
    rows.add(new Row(group, title, figure, ours, peers));
  }

  private static Variant noOps(int producers, Work work) {
    return SATURATION.with("producers", producers).with("work", work);
  }

  private static String nameOf(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
