package dev.fenceline.executor.trace;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One queue's records, indexed by position. */
final class History {
  private static final Pattern LAMBDA = Pattern.compile("\\$\\$Lambda.*");

  private static final ClassValue<String> NAMES =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          String name = type.getName();
          return LAMBDA.matcher(name.substring(name.lastIndexOf('.') + 1)).replaceAll(" lambda");
        }
      };

  final Track track;

  private final Map<Kind, List<TraceRecord>> byKind;
  private final Set<Long> ran = new HashSet<>();
  private final Map<Long, TraceRecord> enqueued = new HashMap<>();

  /** The batches and other slots that are over, by their first position. */
  private final NavigableMap<Long, TraceRecord> ended = new TreeMap<>();

  /** For each of those, when it and all before it were over. */
  private final Map<Long, Long> settledAt = new HashMap<>();

  /** For a queue that moves, the hardware queue of each slice, by its first position. */
  private final NavigableMap<Long, Integer> places = new TreeMap<>();

  History(Track track, List<TraceRecord> records) {
    this.track = track;
    this.byKind = records.stream().collect(Collectors.groupingBy(TraceRecord::kind));
    all(Kind.ENQUEUED).forEach(record -> enqueued.put(record.position(), record));
    Stream.of(Kind.COMPLETED, Kind.PASSED, Kind.SKIPPED, Kind.STAMPED)
        .forEach(kind -> all(kind).forEach(record -> ended.put(record.position(), record)));
    all(Kind.RAN).forEach(record -> ran.add(record.position()));
    all(Kind.PLACED).forEach(record -> places.put(record.position(), record.count()));
    long latest = Long.MIN_VALUE;
    for (TraceRecord record : ended.values()) {
      latest = Math.max(latest, record.end());
      settledAt.put(record.position(), latest);
    }
  }

  List<TraceRecord> all(Kind kind) {
    return byKind.getOrDefault(kind, List.of());
  }

  /** The hardware queues that it was on. */
  Set<Integer> hardwareQueues() {
    return track.hardwareQueue < 0 ? Set.copyOf(places.values()) : Set.of(track.hardwareQueue);
  }

  /** The records of a kind whose slots went to a hardware queue. */
  Stream<TraceRecord> on(int hardwareQueue, Kind kind) {
    return all(kind).stream().filter(record -> hardwareQueueAt(record.position()) == hardwareQueue);
  }

  private int hardwareQueueAt(long position) {
    Map.Entry<Long, Integer> slice = places.floorEntry(position);
    return slice == null ? track.hardwareQueue : slice.getValue();
  }

  String labelAt(long position) {
    TraceRecord record = enqueued.get(position);
    Object label = record == null ? "command" : requireNonNull(record.subject());
    return label instanceof Class<?> type ? NAMES.get(type) : label.toString();
  }

  /** The first command of a batch that has not been reported as run, or else its last. */
  long firstUnreported(TraceRecord batch) {
    long position = batch.position();
    while (position < batch.position() + batch.count() - 1 && ran.contains(position)) {
      position++;
    }
    return position;
  }

  /** The record that ended a slot, if there is one. */
  Optional<TraceRecord> endOf(long position) {
    return Optional.ofNullable(ended.floorEntry(position))
        .map(Map.Entry::getValue)
        .filter(record -> position < record.position() + record.count());
  }

  /** When the slots before a point were all over. */
  Optional<Long> timeOf(long point) {
    return endOf(point - 1).map(record -> settledAt.get(record.position()));
  }
}
