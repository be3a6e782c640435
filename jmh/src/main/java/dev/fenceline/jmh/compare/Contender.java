package dev.fenceline.jmh.compare;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;

/** A variant that is ready to be measured. It uses the machine only during its turns. */
interface Contender extends AutoCloseable {
  /** Returns once one iteration has been measured. */
  void takeTurn() throws RunnerException, IOException;

  /** After the last turn: one result for each. */
  List<IterationResult> results() throws RunnerException;

  @Override
  default void close() throws IOException {}

  /** A contender whose every turn is a run of its own. */
  static Contender startingAfresh(ChainedOptionsBuilder options) {
    Options ofOneTurn = options.measurementIterations(1).build();
    List<IterationResult> results = new ArrayList<>();
    return new Contender() {
      @Override
      public void takeTurn() throws RunnerException {
        results.addAll(iterationsOf(new Runner(ofOneTurn).runSingle()));
      }

      @Override
      public List<IterationResult> results() {
        return results;
      }
    };
  }

  static List<IterationResult> iterationsOf(RunResult run) {
    return List.copyOf(run.getAggregatedResult().getIterationResults());
  }
}
