package dev.fenceline.executor;

import static dev.fenceline.executor.SedRig.AB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.fenceline.device.sed.Arbiter;
import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.Recording;
import dev.fenceline.device.sed.Sed;
import dev.fenceline.device.sed.SedConfig;
import dev.fenceline.device.sed.SedFault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Seeded random programs through the executor. A failure names its seed. */
@Tag(Rig.HOST_ONLY)
class TimedProgramsTest {
  private static final int SEEDS = 300;

  @RegisterExtension final Rig rig = new Rig();

  @Test
  void oneQueueMeetsExactlyWhatThePlainDispatcherDoes() {
    for (int seed = 0; seed < SEEDS; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      SedConfig config = randomConfig(random);
      List<Output> outputs =
          IntStream.range(0, 200).mapToObj(i -> randomOutput(random, 8L * i, i)).toList();
      Recording expected = Recording.of(config);
      Sed plain = Sed.of(config, expected);
      outputs.forEach(plain::submit);
      plain.runToEnd();

      SedRig bench = new SedRig(rig, config);
      List<String> reported = new ArrayList<>();
      ErrorPolicy policy =
          ErrorPolicy.reportTo(failure -> reported.add(failure.getCause().getMessage()));
      outputs.forEach(bench.open("q", policy)::enqueue);
      bench.executor.close();

      assertThat(bench.recording.firedOutputs())
          .as("seed " + seed)
          .isEqualTo(expected.firedOutputs());
      assertThat(bench.recording.slacks()).as("seed " + seed).isEqualTo(expected.slacks());
      assertThat(reported).isEqualTo(expected.faults().stream().map(SedFault::getMessage).toList());
    }
  }

  @Test
  void everyOutputHasOneOutcomeAndEveryDropIsThrownOrCounted() {
    for (int seed = 0; seed < SEEDS; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      SedRig bench = new SedRig(rig, randomConfig(random));
      List<Client> clients =
          IntStream.range(0, 3).mapToObj(i -> new Client(bench, random)).toList();
      for (int step = 0; step < 400; step++) {
        clients.get(random.nextInt(clients.size())).act(random, step);
      }
      clients.forEach(client -> client.attempt(client.queue::close));
      bench.executor.close();

      for (Client client : clients) {
        client.verify("seed " + seed);
      }
    }
  }

  private static SedConfig randomConfig(SplittableRandom random) {
    return AB.withLanes(random.nextInt(1, 9))
        .withDepth(random.nextInt(2, 40))
        .withSpreadingAt(random.nextInt(3))
        .withArbiter(random.nextBoolean() ? Arbiter.nextLane() : Arbiter.lowestFit());
  }

  private static Output randomOutput(SplittableRandom random, long now, int data) {
    long ahead = random.nextInt(30) == 0 ? 20_000 : 4L * random.nextInt(100);
    return new Output(random.nextBoolean() ? "a" : "b", now + ahead, 0, data);
  }

  /** One queue's user, who never blocks, and keeps an account of what it was told. */
  private static final class Client {
    final SoftwareQueue<Output> queue;
    private final SedRig bench;

    private final List<Output> accepted = new ArrayList<>();
    private final Map<Event, Integer> events = new LinkedHashMap<>();
    private final Map<Throwable, Long> told = new HashMap<>();

    Client(SedRig bench, SplittableRandom random) {
      this.bench = bench;
      boolean strict = random.nextBoolean();
      QueueBuilder<Output> options =
          bench
              .executor
              .queue("q")
              .capacity(random.nextInt(1, 12))
              .errorPolicy(strict ? ErrorPolicy.failFast() : ErrorPolicy.failAtBarrier());
      this.queue = (random.nextBoolean() ? options.shared() : options).open();
    }

    void act(SplittableRandom random, int step) {
      switch (random.nextInt(12)) {
        case 0 -> attempt(() -> queue.awaitConsumed(Duration.ZERO));
        case 1 -> attempt(() -> queue.synchronize(Duration.ZERO));
        case 2 -> queue.reset().ifPresent(this::note);
        case 3 -> events.put(queue.fence(), accepted.size());
        case 4, 5 -> bench.sed.advanceBy(random.nextInt(100));
        case 6 -> {
          if (random.nextInt(20) == 0) {
            bench.sed.reset();
          }
        }
        default -> {
          Output output = randomOutput(random, bench.sed.now(), step);
          attempt(
              () -> {
                if (queue.tryEnqueue(output)) {
                  accepted.add(output);
                }
              });
        }
      }
    }

    void attempt(Call.Body call) {
      if (catchThrowable(call::run) instanceof CommandFailedException failure) {
        note(failure);
      }
    }

    void verify(String seed) {
      Recording all = bench.recording;
      List<Output> dropped =
          all.faults().stream().map(SedFault::output).filter(accepted::contains).toList();
      List<Output> ended =
          Stream.of(all.firedOutputs(), all.replacedOutputs(), dropped)
              .flatMap(List::stream)
              .filter(accepted::contains)
              .toList();

      assertThat(ended).as(seed).doesNotHaveDuplicates();
      assertThat(ended.size() + queue.stats().skipped()).as(seed).isEqualTo(accepted.size());
      assertThat(told.values().stream().mapToLong(Long::longValue).sum())
          .as(seed)
          .isGreaterThanOrEqualTo(dropped.size());
      events.forEach(
          (event, covered) -> {
            assertThat(event.isComplete()).as(seed).isTrue();
            if (Collections.disjoint(accepted.subList(0, covered), dropped)) {
              assertThat(catchThrowable(event::synchronize)).as(seed).isNull();
            }
          });
    }

    private void note(CommandFailedException failure) {
      told.merge(failure.getCause(), 1 + failure.furtherFailures(), Math::max);
      Stream.of(failure.getSuppressed()).forEach(other -> note((CommandFailedException) other));
    }
  }
}
