package dev.fenceline.examples.stages;

import java.util.List;

/** One line of the log. The edges are the timestamps of the attempt's outputs that did fire. */
record Entry(String job, int attempt, Outcome outcome, List<Long> edges) {
  @Override
  public String toString() {
    return job + ", attempt " + attempt + ": " + outcome + ", edges at " + edges;
  }
}
