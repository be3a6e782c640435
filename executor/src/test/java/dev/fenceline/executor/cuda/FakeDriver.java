package dev.fenceline.executor.cuda;

import dev.fenceline.queues.Uninterruptibly;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Behaves as CUDA's driver does. Every call needs the context bound to its thread. A launch into a
 * full stream blocks until that is half empty. Nothing calls back. A kernel that throws poisons the
 * context: the streams stop, and every later call fails with an error that names no kernel.
 */
final class FakeDriver {
  /** Far fewer than a real stream holds, so that launches block all the time. */
  static final int STREAM_DEPTH = 4;

  private final long poweredOn = System.nanoTime();
  private final ThreadLocal<Boolean> bound = ThreadLocal.withInitial(() -> false);

  // Guarded by this.
  private final List<Thread> engines = new ArrayList<>();
  private boolean poisoned;
  private boolean destroying;

  /** A point in a stream, as a CUDA event is. */
  record Marker(Stream stream, long operations) {}

  static final class Stream {
    private final Queue<Operation> pending = new ArrayDeque<>();
    private long finished;
  }

  private record Operation(Marker after, Runnable kernel) {}

  void bindContext() {
    bound.set(true);
  }

  synchronized Stream newStream() {
    check();
    Stream stream = new Stream();
    Thread engine = new Thread(() -> execute(stream), "fake-gpu-" + engines.size());
    engine.setDaemon(true);
    engines.add(engine);
    engine.start();
    return stream;
  }

  void launch(Stream stream, Runnable kernel) {
    add(stream, new Operation(new Marker(stream, 0), kernel));
  }

  void waitFor(Stream stream, Marker marker) {
    add(stream, new Operation(marker, () -> {}));
  }

  /** The stream writes its clock, which counts from a power-on of its own, as it gets there. */
  LongSupplier recordTime(Stream stream) {
    AtomicLong time = new AtomicLong();
    launch(stream, () -> time.set(System.nanoTime() - poweredOn));
    return time::get;
  }

  synchronized Marker record(Stream stream) {
    check();
    return new Marker(stream, stream.finished + stream.pending.size());
  }

  synchronized boolean query(Marker marker) {
    check();
    return isReached(marker);
  }

  /** Waits until the streams have run dry or stopped. */
  void destroyContext() {
    List<Thread> running;
    synchronized (this) {
      requireContext();
      destroying = true;
      notifyAll();
      running = List.copyOf(engines);
    }
    running.forEach(engine -> Uninterruptibly.await(engine::join));
  }

  private synchronized void add(Stream stream, Operation operation) {
    if (stream.pending.size() == STREAM_DEPTH) {
      waitUntil(() -> poisoned || stream.pending.size() <= STREAM_DEPTH / 2);
    }
    check();
    stream.pending.add(operation);
    notifyAll();
  }

  private void execute(Stream stream) {
    while (executeNext(stream)) {}
  }

  /** A method of its own, so that no local keeps the last kernel while the stream idles. */
  private boolean executeNext(Stream stream) {
    Operation next = next(stream);
    if (next == null) {
      return false;
    }
    try {
      next.kernel().run();
      finish(stream);
    } catch (Throwable fault) {
      poison();
    }
    return true;
  }

  private synchronized Operation next(Stream stream) {
    waitUntil(
        () ->
            poisoned
                || (stream.pending.isEmpty()
                    ? destroying
                    : isReached(stream.pending.element().after())));
    return poisoned ? null : stream.pending.peek();
  }

  private synchronized void finish(Stream stream) {
    stream.pending.remove();
    stream.finished++;
    notifyAll();
  }

  private synchronized void poison() {
    poisoned = true;
    notifyAll();
  }

  private boolean isReached(Marker marker) {
    return marker.stream().finished >= marker.operations();
  }

  private void check() {
    requireContext();
    if (poisoned) {
      throw new IllegalStateException("ILLEGAL_ADDRESS");
    }
  }

  private void requireContext() {
    if (!bound.get()) {
      throw new IllegalStateException("INVALID_CONTEXT");
    }
  }

  private void waitUntil(BooleanSupplier condition) {
    Uninterruptibly.await(
        () -> {
          while (!condition.getAsBoolean()) {
            wait();
          }
        });
  }
}
