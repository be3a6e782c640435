package dev.fenceline.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/**
 * The queues of a driver that gives no more than the specification, and has PoCL's faults too. It
 * runs nothing until flushed, retains nothing for a command, and never calls back for a failure,
 * after which later commands succeed. Its one kernel notes a number.
 */
final class FakeDriver implements QueueCalls {
  enum Callbacks {
    PROMPT,
    /** Held until it has nothing to run, and then made last first. */
    REVERSED,
    /** It runs what it can inside the call that sets one. */
    INSIDE,
    NEVER
  }

  private static final long HOST = 0;
  private static final long[] NONE = {};

  final FakeObjects objects = new FakeObjects();
  final Driver driver = new Driver(objects, () -> this);
  final List<Integer> notes = new CopyOnWriteArrayList<>();
  final AtomicInteger callbacksMade = new AtomicInteger();

  /** Whether launches fail as they are enqueued, with a status and no error. */
  volatile boolean launchesFail;

  /** Whether a query says that a failed command has succeeded, while a callback has its status. */
  volatile boolean queriesHideFailures;

  /** Whether a wait hides a failure too. */
  volatile boolean waitsHideFailures;

  /** Runs inside each write, outside the driver's lock. */
  volatile Runnable insideWrite = () -> {};

  /** Turns the host's time into the device's. */
  volatile LongUnaryOperator clock = nanos -> nanos;

  // Guarded by this.
  private final FakeCommand host = new FakeCommand(0, HOST, List.of(), NONE, () -> {});
  private final Callbacks mode;
  private final Map<Long, FakeCommand> commands = new HashMap<>();
  private final Map<Long, Deque<FakeCommand>> pending = new HashMap<>();
  private final Map<Long, FakeCommand> lastOfQueue = new HashMap<>();
  private final Map<Long, FakeCommand> lastUseOfBuffer = new HashMap<>();
  private final Map<Long, Long> queueOfKernel = new HashMap<>();
  private final Map<Long, Long> bufferOfKernel = new HashMap<>();
  private final Map<Long, Integer> numberOfKernel = new HashMap<>();
  private final Deque<Runnable> dueCallbacks = new ArrayDeque<>();
  private final ExecutorService thread = Executors.newSingleThreadExecutor();

  FakeDriver(Callbacks mode) {
    this.mode = mode;
  }

  OpenClDevice open(int queues) {
    return open(queues, DrainAtClose.PATIENCE);
  }

  OpenClDevice open(int queues, Duration patience) {
    return new OpenClDevice(Contexts.create(driver, objects.devices().get(0), queues), patience);
  }

  /** Requires that nothing was misused, and nothing is left. */
  void verify() {
    thread.shutdown();
    assertThat(objects.breaches).isEmpty();
    assertThat(objects.live()).isEmpty();
  }

  /** An event that only {@link #end} ends. */
  synchronized FakeCommand newUserEvent() {
    FakeCommand user =
        new FakeCommand(-1 - commands.size(), HOST, List.of(), new long[0], () -> {});
    user.isFlushed = true;
    commands.put(user.event, user);
    return user;
  }

  synchronized void end(FakeCommand userEvent, int status) {
    userEvent.status = status;
    rouse();
  }

  /** Gives a command a status out of turn, as PoCL does to all that lies behind a failed wait. */
  synchronized void setStatus(long event, int status) {
    commands.get(event).status = status;
  }

  /** Holds its hardware queue until the event ends, and fails if that does. */
  ClCommand waitFor(FakeCommand userEvent) {
    return ClCommand.call("gate", raw -> raw.watch(barrier(raw.handle(), userEvent.event)));
  }

  /** How many commands it has been given and has not ended. */
  synchronized int unended() {
    return pending.values().stream().mapToInt(Deque::size).sum();
  }

  @Override
  public long write(long queue, long buffer, long offset, long size, long address) {
    insideWrite.run();
    return enqueue("write", queue, NONE, () -> {}, buffer);
  }

  @Override
  public long read(long queue, long buffer, long offset, long size, long address) {
    return enqueue("read", queue, NONE, () -> {}, buffer);
  }

  @Override
  public long copy(long queue, long from, long fromOffset, long to, long toOffset, long size) {
    return enqueue("copy", queue, NONE, () -> {}, from, to);
  }

  @Override
  public long fill(long queue, long buffer, long offset, long size, byte[] pattern) {
    return enqueue("fill", queue, NONE, () -> {}, buffer);
  }

  @Override
  public synchronized long launch(long queue, long kernel, Grid grid) {
    objects.require(
        queueOfKernel.computeIfAbsent(kernel, key -> queue) == queue,
        "one cl_kernel on two queues");
    int number = numberOfKernel.get(kernel);
    return enqueue(
        "launch", queue, NONE, () -> notes.add(number), kernel, bufferOfKernel.get(kernel));
  }

  @Override
  public long mark(long queue) {
    return enqueue("mark", queue, NONE, () -> {});
  }

  @Override
  public long barrier(long queue, long awaited) {
    return enqueue("barrier", queue, new long[] {awaited}, () -> {});
  }

  @Override
  public synchronized void setBuffer(long kernel, int index, long buffer) {
    objects.enter("setBuffer", kernel, buffer);
    bufferOfKernel.put(kernel, buffer);
  }

  @Override
  public synchronized void setValue(long kernel, int index, byte[] value) {
    objects.enter("setValue", kernel);
    numberOfKernel.put(kernel, ByteBuffer.wrap(value).order(ByteOrder.nativeOrder()).getInt());
  }

  @Override
  public void setLocal(long kernel, int index, long size) {
    throw new UnsupportedOperationException("its kernel has no local pointer");
  }

  @Override
  public synchronized void flush(long queue) {
    objects.enter("flush", queue);
    pendingOn(queue).forEach(command -> command.isFlushed = true);
    rouse();
  }

  @Override
  public synchronized int status(long event) {
    objects.enter("status", event);
    int status = commands.get(event).status;
    return queriesHideFailures ? Math.max(COMPLETE, status) : status;
  }

  @Override
  public synchronized int waitFor(long event) {
    objects.enter("wait", event);
    FakeCommand command = commands.get(event);
    objects.require(command.status <= COMPLETE, "a wait that would block");
    host.orderAfter(command);
    return command.status == COMPLETE || waitsHideFailures ? COMPLETE : WAIT_FAILED;
  }

  @Override
  public long startNanos(long event) {
    return endNanos(event);
  }

  @Override
  public synchronized long endNanos(long event) {
    objects.enter("profile", event);
    FakeCommand command = commands.get(event);
    objects.require(
        command.status == COMPLETE && objects.queues.get(command.queue).isProfiled(),
        "no profile yet, or ever");
    return command.endNanos;
  }

  @Override
  public Alarm newAlarm(Listener listener) {
    return new Alarm() {
      @Override
      public void setOn(long event) {
        setCallback(event, () -> listener.onEnded(event, commands.get(event).status));
      }

      @Override
      public void close() {} // So that the device also meets callbacks after its close.
    };
  }

  private synchronized void setCallback(long event, Runnable task) {
    objects.enter("setCallback", event);
    FakeCommand command = commands.get(event);
    if (mode == Callbacks.INSIDE) {
      pendingOn(command.queue).forEach(each -> each.isFlushed = true);
      runWhatIsReady();
    }
    boolean isDue =
        command.status == COMPLETE || (command.status < COMPLETE && queriesHideFailures);
    if (isDue && mode != Callbacks.NEVER) {
      callBack(task);
    } else {
      command.callbacks.add(task);
    }
  }

  private synchronized long enqueue(
      String call, long queue, long[] waits, Runnable effect, long... used) {
    objects.enter(
        call,
        LongStream.concat(Arrays.stream(used), Arrays.stream(waits).filter(wait -> wait > 0))
            .toArray());
    List<FakeCommand> awaited = Arrays.stream(waits).mapToObj(commands::get).toList();
    awaited.forEach(
        wait ->
            objects.require(wait.isFlushed, "a wait for another queue's event before its flush"));
    FakeCommand command =
        new FakeCommand(objects.make(ObjectCalls.Type.EVENT), queue, awaited, used, effect);
    awaited.forEach(command::orderAfter);
    command.orderAfter(host);
    Optional.ofNullable(lastOfQueue.put(queue, command)).ifPresent(command::orderAfter);
    command.ordered.put(queue, command.event);
    commands.put(command.event, command);
    if (launchesFail && call.equals("launch")) {
      command.status = -5;
      command.isFlushed = true;
    } else {
      pendingOn(queue).add(command);
    }
    return command.event;
  }

  private Deque<FakeCommand> pendingOn(long queue) {
    return pending.computeIfAbsent(queue, key -> new ArrayDeque<>());
  }

  private void rouse() {
    if (!thread.isShutdown()) {
      thread.execute(this::runWhatIsReady);
    }
  }

  private synchronized void runWhatIsReady() {
    for (boolean ran = true; ran; ) {
      ran = false;
      for (Deque<FakeCommand> queue : pending.values()) {
        if (!queue.isEmpty() && queue.peek().isReady()) {
          run(queue.remove());
          ran = true;
        }
      }
    }
    while (!dueCallbacks.isEmpty()) {
      callBack(dueCallbacks.removeLast());
    }
  }

  private void run(FakeCommand command) {
    command.status = command.waits.stream().mapToInt(wait -> wait.status).min().orElse(COMPLETE);
    if (command.status != COMPLETE) {
      if (queriesHideFailures && mode != Callbacks.NEVER) {
        command.callbacks.forEach(this::callBack);
      }
      return;
    }
    for (long object : command.objects) {
      objects.require(objects.isLive(object), "a command ran on a released object");
      FakeCommand before = lastUseOfBuffer.put(object, command);
      objects.require(
          before == null || command.isOrderedAfter(before),
          "two queues used a buffer with no synchronization point between");
    }
    command.effect.run();
    command.endNanos = clock.applyAsLong(System.nanoTime());
    if (mode == Callbacks.REVERSED) {
      dueCallbacks.addAll(command.callbacks);
    } else if (mode != Callbacks.NEVER) {
      command.callbacks.forEach(this::callBack);
    }
  }

  private void callBack(Runnable task) {
    objects.isInCallback.set(true);
    task.run();
    objects.isInCallback.set(false);
    callbacksMade.incrementAndGet();
  }
}
