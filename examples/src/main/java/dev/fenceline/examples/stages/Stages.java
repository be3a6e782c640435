package dev.fenceline.examples.stages;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.SedConfig;
import dev.fenceline.device.sed.SedDevice;
import dev.fenceline.executor.CommandFailedException;
import dev.fenceline.executor.WorkExecutor;
import java.util.List;

/** Runs four jobs at once: two fire, one is cancelled, and one is armed too late and retried. */
public final class Stages {
  private static final long RETRY_SLACK = 2_000;

  private static final List<Entry> EXPECTED =
      List.of(
          new Entry("cool", 1, Outcome.FIRED, List.of(1_000L, 1_400L)),
          new Entry("pump", 1, Outcome.CANCELLED, List.of()),
          new Entry("probe", 1, Outcome.TOO_LATE, List.of()),
          new Entry("image", 1, Outcome.FIRED, List.of(4_000L, 4_400L)),
          new Entry("probe", 2, Outcome.FIRED, List.of(5_200L, 5_600L)));

  /** What the log stage wrote, and every edge that the device fired. */
  record Account(List<Entry> log, List<String> edges) {}

  private Stages() {}

  /** Prints the account, and throws if it is not the expected one. */
  public static void main(String[] args) throws InterruptedException {
    Account account = run();
    account.log().forEach(System.out::println);
    System.out.println("fired: " + account.edges());
    if (!account.log().equals(EXPECTED)) {
      throw new IllegalStateException("expected " + EXPECTED + ", but logged " + account.log());
    }
  }

  static Account run() throws InterruptedException {
    SedConfig config = SedConfig.of("cool", "pump", "probe", "image");
    Scope scope = new Scope();
    // Stepped time moves only when this thread says so, which makes every run the same.
    SedDevice sed = SedDevice.stepped(config, scope);
    // The SED closes first: that runs its clock on, which the log may be waiting for.
    try (WorkExecutor<Runnable> host = WorkExecutor.create(HostDevice.withQueues(2));
        WorkExecutor<Output> timed = WorkExecutor.create(sed)) {
      Logbook logbook = new Logbook(host.newQueue("log"), scope);
      Pipeline pipeline = new Pipeline(new Planner(config, host.newQueue("plan")), timed, logbook);

      Attempt cool = pipeline.submit("cool", 1_000);
      Attempt pump = pipeline.submit("pump", 2_000);
      Attempt probe = pipeline.submit("probe", 3_000);
      Attempt image = pipeline.submit("image", 4_000);

      cool.arm();
      image.arm();
      pump.cancel();

      sed.advanceTo(3_200); // The probe misses its start.
      try {
        probe.arm();
      } catch (CommandFailedException e) {
        pipeline.retry(probe, sed.now() + RETRY_SLACK).arm();
      }

      sed.runToEnd(); // A synchronize moves no time, so the log would wait for ever.
      return new Account(logbook.entries(), scope.edges());
    }
  }
}
