package dev.fenceline.jmh.compare;

import dev.fenceline.queues.Uninterruptibly;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.runner.IterationType;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;

/**
 * A JMH fork that warms up once, and is suspended between its measured iterations. Several can
 * therefore take short turns, though their threads never stop spinning or producing.
 *
 * <p>Before each measured iteration the fork's {@link Gate} sends a byte over a loopback socket,
 * and waits for one. This side answers with {@code SIGSTOP}, and at the fork's turn with {@code
 * SIGCONT} and that byte. The socket closes as the fork ends, whether it has succeeded or failed.
 */
final class SuspendedFork implements Contender {
  private final CompletableFuture<RunResult> run;
  private final Socket socket;
  private final long pid;

  /** Returns once the fork has warmed up. */
  SuspendedFork(ChainedOptionsBuilder options, int turns) throws IOException, RunnerException {
    ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    Options all =
        options
            .measurementIterations(turns)
            .addProfiler(Gate.class.getName(), String.valueOf(server.getLocalPort()))
            .build();
    run = CompletableFuture.supplyAsync(() -> run(all, server), task -> new Thread(task).start());
    try (server) {
      socket = server.accept();
    } catch (IOException endedInItsWarmUp) {
      results();
      throw endedInItsWarmUp;
    }
    pid = new DataInputStream(socket.getInputStream()).readLong();
    suspendAtTheGate();
  }

  @Override
  public void takeTurn() throws IOException, RunnerException {
    signal("CONT");
    socket.getOutputStream().write(0);
    suspendAtTheGate();
  }

  @Override
  public List<IterationResult> results() throws RunnerException {
    try {
      return Contender.iterationsOf(run.join());
    } catch (CompletionException failure) {
      throw new RunnerException("a fork has failed", failure.getCause());
    }
  }

  @Override
  public void close() throws IOException {
    if (!run.isDone()) {
      ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
    }
    socket.close();
  }

  /** A fork that fails early closes the server, so that nobody waits for its connection. */
  private static RunResult run(Options options, ServerSocket server) {
    try (server) {
      return new Runner(options).runSingle();
    } catch (RunnerException | IOException failure) {
      throw new CompletionException(failure);
    }
  }

  private void suspendAtTheGate() throws IOException, RunnerException {
    if (socket.getInputStream().read() < 0) {
      results(); // It has ended. This waits for JMH, and throws if it failed.
    } else {
      signal("STOP");
    }
  }

  private void signal(String name) throws IOException {
    Process kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid).start();
    if (kill.onExit().join().exitValue() != 0) {
      throw new IOException("could not send SIG" + name + " to the fork " + pid);
    }
  }

  /** The fork's side. JMH makes it, with the port as its option, and calls it on one thread. */
  public static final class Gate implements InternalProfiler {
    /** After a suspension, the threads find their cores and fill their caches again. */
    private static final long SETTLING_MILLIS = 50;

    private final int port;
    private @Nullable Socket socket;

    public Gate(String port) {
      this.port = Integer.parseInt(port);
    }

    @Override
    public String getDescription() {
      return "Waits for its turn before each measured iteration";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
      if (iteration.getType() == IterationType.MEASUREMENT) {
        try {
          awaitTurn();
        } catch (IOException failure) {
          throw new UncheckedIOException(failure);
        }
        Uninterruptibly.await(() -> Thread.sleep(SETTLING_MILLIS));
      }
    }

    @Override
    public List<ScalarResult> afterIteration(
        BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
      return List.of();
    }

    private void awaitTurn() throws IOException {
      if (socket == null) {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        new DataOutputStream(socket.getOutputStream()).writeLong(ProcessHandle.current().pid());
      }
      socket.getOutputStream().write(0);
      if (socket.getInputStream().read() < 0) {
        throw new IOException("the comparison has ended");
      }
    }
  }
}
