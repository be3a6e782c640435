package dev.fenceline.executor.graph;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Custodian;
import dev.fenceline.executor.core.ChildQueue;
import dev.fenceline.executor.core.CompoundStep;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.lifecycle.ApiAccess.QueueParts;
import dev.fenceline.executor.trace.Note;
import dev.fenceline.queues.Text;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One launch of a graph, in its slot of a queue. Once it is due, it sends each free lane a batch of
 * ready commands, and each ready callback to a helper thread. As those end, it does so again.
 *
 * <p>A batch begins as one ready command with the rest of its chain. It takes more ready commands
 * while batches are quick, and never more than its share. On a device that is not in order it takes
 * that share at once. A command that fails ends its batch, and the commands behind it come back:
 * those that do not depend on it are sent again.
 *
 * <p>Its fields are for {@link #advance}, which one thread at a time runs, unless stated.
 */
final class Launch<C> extends CompoundStep<C> {
  private static final long QUICK_BATCH_NANOS = 50_000;

  /** In place of a lane's pin. No command has it. */
  private static final int ONLY_FOR_ONE_BATCH = -2;

  private final Plan plan;
  private final Binding<C> binding;

  /** The home lane comes first. */
  private final List<Lane> lanes = new ArrayList<>();

  private final int freeLanes;
  private final Runnable onNews = this::onNews;

  /** Null unless the graph has callbacks. */
  private final @Nullable LaunchCallbacks callbacks;

  /** Null for as long as the whole graph is in one batch. */
  private @Nullable ReadySteps ready;

  /** The commands that the device has taken, whose holds it ends. Null if it has no custodian. */
  private final @Nullable BitSet taken;

  private boolean isStarted;
  private boolean isOneBatch;
  private boolean hasAllSucceeded;
  private long startedAt;

  /** The most ready commands that the next batch takes. */
  private int batchLimit = 1;

  private Launch(Plan plan, QueueState<C> queue, Binding<C> binding, Lanes<C> children) {
    super(queue, plan.description);
    this.plan = plan;
    this.binding = binding;
    this.freeLanes = children.free().size();
    if (freeLanes == 0 || children.free().get(0) != children.home()) {
      lanes.add(new Lane(children.home(), ONLY_FOR_ONE_BATCH));
    }
    for (ChildQueue<C> child : children.free()) {
      lanes.add(new Lane(child, Definition.UNPINNED));
    }
    children.pinned().forEach((pin, child) -> lanes.add(new Lane(child, pin)));
    this.taken = custodian() == null ? null : new BitSet();
    this.callbacks = plan.callbacks.length == 0 ? null : new LaunchCallbacks(queue.futures, onNews);
  }

  /**
   * Does all that can be refused. The launch must then be added to the queue, or be refused there.
   */
  static <C> Launch<C> prepare(Plan plan, QueueParts<C> parts, @Nullable Object argument) {
    QueueState<C> queue = parts.control().state;
    Lanes<C> children = Lanes.of(plan, parts.engine(), queue);
    Launch<C> launch = new Launch<>(plan, queue, new Binding<>(plan, queue, argument), children);
    Custodian<C> custodian = launch.custodian();
    try {
      if (custodian != null) {
        launch.binding.holdAll(custodian);
      }
      return launch;
    } catch (RuntimeException | Error refusal) {
      launch.closeCallbacks();
      throw refusal;
    }
  }

  @Override
  protected boolean advance() {
    if (!isStarted) {
      start();
    }
    for (Lane lane : lanes) {
      takeInBatchOf(lane);
    }
    takeInCallbacks();
    if (hasAllSucceeded || (ready != null && ready.haveAllEnded())) {
      noteTime();
      return true;
    }
    if (!isStopped() && ready != null) {
      sendReadySteps(ready);
    }
    boolean isStopped = isStopped(); // After sending, since a cancel may have missed those batches.
    if (callbacks != null) {
      callbacks.passPolled();
    }
    boolean isBusy = callbacks != null && callbacks.isBusy();
    for (Lane lane : lanes) {
      if (lane.batch != null) {
        isBusy = true;
        lane.child.setLent(isLent());
        if (isStopped) {
          lane.cancel();
        }
      }
    }
    if (isStopped && !isBusy) {
      failAsStopped();
    }
    return isStopped && !isBusy;
  }

  @Override
  protected void release() {
    closeCallbacks();
    Custodian<C> custodian = custodian();
    for (int i = 0; custodian != null && i < plan.commands.length; i++) {
      if (!requireNonNull(taken).get(plan.commands[i])) {
        custodian.drop(binding.commandAt(plan.commands[i]));
      }
    }
  }

  @Override
  public List<Part> runningParts() {
    List<Part> parts = new ArrayList<>();
    for (Lane lane : lanes) {
      Batch batch = lane.batch;
      if (batch != null) {
        parts.add(new Part(lane.child.control, null, at -> describe(batch.stepAt(at))));
      }
    }
    if (callbacks != null) {
      callbacks.running.forEach(
          sent -> parts.add(new Part(null, sent.due.role, at -> describe(sent.step))));
    }
    return parts;
  }

  @Override
  public Note note() {
    return new Note(plan.description, List.of(), null);
  }

  @Override
  public String toString() {
    List<String> running =
        runningParts().stream()
            .map(part -> part.names().apply(part.child() == null ? 0 : part.child().settled()))
            .toList();
    return running.isEmpty()
        ? plan.description
        : plan.description + ", which has yet to settle " + Text.list(running, Note.MOST_AWAITED);
  }

  private void start() {
    isStarted = true;
    isOneBatch = plan.spreading.isOneBatch() && queue.isInOrder();
    startedAt = plan.spreading.needsTimes() ? now() : 0;
    if (isOneBatch) {
      lanes.get(0).send(plan.commands, startedAt);
    } else {
      ready = new ReadySteps(plan, new int[0]);
    }
  }

  private void sendReadySteps(ReadySteps steps) {
    for (Lane lane : lanes) {
      int count = lane.batch == null ? steps.countCommands(lane.pin) : 0;
      if (count > 0) {
        int share = lane.pin == Definition.UNPINNED ? (count + freeLanes - 1) / freeLanes : count;
        lane.send(
            steps.takeCommands(
                lane.pin,
                queue.isInOrder() ? Math.min(batchLimit, share) : share,
                queue.isInOrder()),
            now());
      }
    }
    for (int step = steps.takeCallback(); step != Plan.NONE; step = steps.takeCallback()) {
      requireNonNull(callbacks).send(step, binding.taskAt(step), newCallback(), this::isStopped);
    }
  }

  private void takeInBatchOf(Lane lane) {
    Batch batch = lane.batch;
    ChildQueue.Outcome outcome = batch == null ? null : lane.child.pollOutcome();
    if (batch == null || outcome == null) {
      return;
    }
    lane.batch = null;
    int[] steps = batch.steps;
    for (int i = 0; taken != null && i < outcome.taken(); i++) {
      taken.set(steps[i]);
    }
    boolean hasSucceeded = outcome.taken() == steps.length && outcome.failures().isEmpty();
    if (ready == null && hasSucceeded) {
      hasAllSucceeded = true;
      return;
    }
    if (ready == null) {
      ready = new ReadySteps(plan, steps);
    }
    for (int i = 0; i < steps.length; i++) {
      if (i < outcome.taken()) {
        onEnded(steps[i], outcome.failures().get(i));
      } else {
        ready.onReturned(steps[i]);
      }
    }
    boolean isQuick = hasSucceeded && now() - batch.sentAt < QUICK_BATCH_NANOS;
    batchLimit = isQuick ? Math.min(ChildQueue.CAPACITY, 2 * steps.length) : 1;
  }

  private void takeInCallbacks() {
    if (callbacks != null) {
      for (LaunchCallbacks.Sent sent = callbacks.poll(); sent != null; sent = callbacks.poll()) {
        if (sent.hasRun) {
          onEnded(sent.step, sent.thrown);
        }
      }
    }
  }

  private void onEnded(int step, @Nullable Throwable thrown) {
    if (thrown != null) {
      reportFailure(describe(step), thrown);
    }
    requireNonNull(ready).onEnded(step, thrown != null);
  }

  private void noteTime() {
    if (!plan.spreading.needsTimes()) {
      return;
    }
    if (isOneBatch) {
      plan.spreading.afterOneBatch(now() - startedAt);
    } else {
      plan.spreading.afterSpreading(now() - startedAt, freeLanes);
    }
  }

  private void closeCallbacks() {
    if (callbacks != null) {
      callbacks.close();
    }
  }

  private String describe(int step) {
    return plan.steps.get(step).describe();
  }

  /** The commands that a lane has. It never changes. */
  private static final class Batch {
    final int[] steps;
    final long firstPosition;
    final long sentAt;

    Batch(int[] steps, long firstPosition, long sentAt) {
      this.steps = steps;
      this.firstPosition = firstPosition;
      this.sentAt = sentAt;
    }

    /** The lane may have moved on since the position was read, so this gives the nearest. */
    int stepAt(long position) {
      return steps[(int) Math.max(0, Math.min(steps.length - 1, position - firstPosition))];
    }
  }

  /** A child queue, and what this launch has in it. */
  private final class Lane {
    final ChildQueue<C> child;
    final int pin;

    /** Written in {@link #advance}, and read by monitors too. */
    volatile @Nullable Batch batch;

    private boolean isCancelled;

    Lane(ChildQueue<C> child, int pin) {
      this.child = child;
      this.pin = pin;
    }

    /** A child refuses only once its parent has been stopped, so the commands are not missed. */
    void send(int[] steps, long now) {
      batch = new Batch(steps, child.nextPosition(), now);
      if (!child.trySend(binding.commandsAt(steps), i -> binding.labelAt(steps[i]), onNews)) {
        batch = null;
      }
    }

    void cancel() {
      if (!isCancelled) {
        isCancelled = true;
        child.cancelAnyBatch();
      }
      if (isGivenUp()) {
        child.giveUpBatch();
      }
    }
  }
}
