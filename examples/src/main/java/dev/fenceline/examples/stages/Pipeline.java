package dev.fenceline.examples.stages;

import dev.fenceline.device.sed.Output;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.WorkExecutor;
import java.util.List;

/** Joins the three stages. One thread makes all the calls, and so owns every queue. */
final class Pipeline {
  private final Planner planner;
  private final WorkExecutor<Output> timed;
  private final Logbook logbook;

  Pipeline(Planner planner, WorkExecutor<Output> timed, Logbook logbook) {
    this.planner = planner;
    this.timed = timed;
    this.logbook = logbook;
  }

  /** Submits a pulse on the job's channel. A queue of its own lets it fail or be dropped alone. */
  Attempt submit(String job, long start) throws InterruptedException {
    return launch(job, 1, timed.newQueue(job), start);
  }

  /** Plans a failed job anew. The old attempt's event stays failed, so the log still sees that. */
  Attempt retry(Attempt failed, long start) throws InterruptedException {
    failed.queue().reset();
    return launch(failed.job(), failed.number() + 1, failed.queue(), start);
  }

  private Attempt launch(String job, int number, SoftwareQueue<Output> queue, long start)
      throws InterruptedException {
    List<Output> outputs = planner.plan(job, start);
    Attempt attempt = new Attempt(job, number, queue, Timeline.create(job + " armed"));
    // The device takes outputs long before their time, and only this wait keeps them cancellable.
    queue.waitFor(attempt.armed().at(1));
    queue.enqueueAll(outputs);
    logbook.follow(attempt, outputs, queue.record());
    return attempt;
  }
}
