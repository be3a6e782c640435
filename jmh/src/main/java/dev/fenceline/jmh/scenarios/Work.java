package dev.fenceline.jmh.scenarios;

import dev.fenceline.examples.baseline.BusyCommand;
import dev.fenceline.queues.PaddedLong;
import java.util.concurrent.atomic.LongAdder;

/** The commands, all of which count themselves. One thread at a time runs them, unless stated. */
public enum Work {
  /** One object, of one class. */
  CONSTANT,
  /** A new object each time, of three classes in turn: too many for the compiler to inline. */
  FRESH,
  ONE_MICROSECOND,
  TEN_MICROSECONDS,
  /** Several threads may run these at once, as they may the next two. */
  FRESH_IN_PARALLEL,
  TWENTY_MICROSECONDS,
  HUNDRED_MICROSECONDS;

  /** Raised by the consumer with a release, for the benchmark's thread to load. */
  private static final PaddedLong RUN = new PaddedLong(0);

  private static final LongAdder RUN_IN_PARALLEL = new LongAdder();

  private static final Runnable TWENTY = countedInParallel(new BusyCommand(20_000));
  private static final Runnable HUNDRED = countedInParallel(new BusyCommand(100_000));
  private static final Runnable NO_OP = Work::countOne;
  private static final Runnable SHORT = counted(new BusyCommand(1_000));
  private static final Runnable LONG = counted(BusyCommand.TEN_MICROSECONDS);

  /** How many have run in this JVM. */
  static long run() {
    return RUN.get() + RUN_IN_PARALLEL.sum();
  }

  Runnable command(long serial) {
    return switch (this) {
      case CONSTANT -> NO_OP;
      case FRESH -> fresh(serial);
      case ONE_MICROSECOND -> SHORT;
      case TEN_MICROSECONDS -> LONG;
      case FRESH_IN_PARALLEL -> freshInParallel(serial);
      case TWENTY_MICROSECONDS -> TWENTY;
      case HUNDRED_MICROSECONDS -> HUNDRED;
    };
  }

  /** Each reads its field, as a real command would. */
  private static Runnable fresh(long serial) {
    return switch ((int) serial & 3) {
      case 0 -> () -> count(serial >= 0 ? 1 : 0);
      case 1 -> () -> count(serial > 0 ? 1 : 0);
      default -> () -> count(serial > 1 ? 1 : 0);
    };
  }

  private static Runnable freshInParallel(long serial) {
    return switch ((int) serial & 3) {
      case 0 -> () -> RUN_IN_PARALLEL.add(serial >= 0 ? 1 : 0);
      case 1 -> () -> RUN_IN_PARALLEL.add(serial > 0 ? 1 : 0);
      default -> () -> RUN_IN_PARALLEL.add(serial > 1 ? 1 : 0);
    };
  }

  private static Runnable countedInParallel(BusyCommand busy) {
    return () -> {
      busy.run();
      RUN_IN_PARALLEL.increment();
    };
  }

  private static Runnable counted(BusyCommand busy) {
    return () -> {
      busy.run();
      count(1);
    };
  }

  private static void countOne() {
    count(1);
  }

  private static void count(int commands) {
    RUN.setRelease(RUN.getPlain() + commands);
  }
}
