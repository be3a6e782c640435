package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.executor.scope.Scope;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Context that follows a task from the call that adds it. */
@Tag(Rig.HOST_ONLY)
class TaskDecoratorTest {
  private static final ThreadLocal<String> CONTEXT = new ThreadLocal<>();

  @RegisterExtension final Rig rig = new Rig();
  private final WorkExecutor<Runnable> executor = start(TaskDecoratorTest::carryContext);
  private final SoftwareQueue<Runnable> queue = executor.queue("q").shared().open();
  private final Timeline start = Timeline.create("start");
  private final Runnable note = this::noteContext;

  @AfterEach
  void clearContext() {
    CONTEXT.remove();
  }

  @Test
  void eachTaskHasTheContextOfTheCallThatAddedIt() {
    queue.waitFor(start.at(1));
    List<Runnable> calls =
        List.of(
            () -> queue.enqueue(note),
            () -> queue.tryEnqueue(note),
            () -> queue.enqueueAll(List.of(note)),
            () -> queue.submit(note).isDone(),
            () -> SoftwareQueue.supplyAsync(queue, Executors.callable(note)).isDone(),
            () -> SoftwareQueue.asExecutorService(queue).execute(note),
            () -> queue.callback(note),
            () -> queue.record().toCompletableFuture().thenRun(note).isDone(),
            () -> queue.submit(Rig.NO_OP).thenRun(Rig.NO_OP).thenRun(note).isDone(),
            () -> {
              Scope<Runnable> scope = Scope.open(executor, "request");
              scope.newQueue().waitFor(start.at(1));
              CompletableFuture<?> unused = scope.finish(Executors.callable(note));
            });
    for (int i = 0; i < calls.size(); i++) {
      CONTEXT.set("call " + i);
      calls.get(i).run();
    }
    start.signal(1);
    executor.close();

    assertThat(rig.ran)
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, calls.size()).mapToObj(i -> "call " + i).toList());
  }

  @Test
  void soHasTheResultOfAScopeWhoseWorkHasEndedAlready() throws Exception {
    CONTEXT.set("request");
    for (int i = 0; i < 100; i++) {
      Scope<Runnable> scope = Scope.open(executor, "request");
      scope.newQueue().synchronize();

      assertThat(scope.finish(CONTEXT::get).thenApply(first -> first + CONTEXT.get()).join())
          .isEqualTo("requestrequest");
    }
  }

  @Test
  void aDecoratedQueueStillSaysWhetherItHadRoomAndCanBeHandedOver() throws Exception {
    SoftwareQueue<Runnable> owned = executor.queue("owned").capacity(3).open();
    owned.waitFor(start.at(1));
    CONTEXT.set("try");

    assertThat(owned.tryEnqueue(note)).isTrue();
    assertThat(owned.tryEnqueueAll(List.of(note))).isTrue();
    assertThat(owned.tryEnqueue(note)).isFalse();
    owned.handOver();
    start.signal(1);
    Call.start("next owner", () -> owned.enqueue(Rig.NO_OP)).join();

    owned.synchronize();
    assertThat(rig.ran).containsExactly("try", "try");
  }

  static Stream<Method> continuations() {
    return Stream.of(CompletionStage.class.getMethods())
        .filter(method -> method.getParameterCount() > 0);
  }

  @ParameterizedTest
  @MethodSource("continuations")
  void everyWayToAttachAContinuationCarriesIt(Method method) throws Exception {
    queue.waitFor(start.at(1));
    CompletableFuture<Void> source =
        queue.submit(
            method.getName().startsWith("exceptionally")
                ? Rig.throwing(new IOException())
                : Rig.NO_OP);
    CONTEXT.set("attached");

    Object derived =
        method.invoke(
            source,
            Stream.of(method.getParameterTypes()).map(type -> argument(type, source)).toArray());
    start.signal(1);

    ((CompletableFuture<?>) derived).join();
    assertThat(rig.ran).containsExactly("attached");
  }

  @Test
  void anAbortReturnsTheUsersOwnCommands() throws Exception {
    rig.hold(queue);
    queue.enqueue(note);
    CompletableFuture<?> unused = queue.submit(note);
    SoftwareQueue.asExecutorService(queue).execute(note);

    assertThat(executor.abort()).containsExactly(note, note, note);
  }

  @Test
  void aDecoratorThatFailsAddsNothingAndHindersNoWait() {
    AtomicBoolean works = new AtomicBoolean(true);
    SoftwareQueue<Runnable> other = start(task -> works.get() ? task : null).newQueue("other");
    other.waitFor(start.at(1));
    CompletableFuture<Void> accepted = other.submit(Rig.NO_OP);
    works.set(false);

    assertThatNullPointerException()
        .isThrownBy(() -> other.enqueue(note))
        .withMessageContaining("decorator");
    assertThatNullPointerException().isThrownBy(() -> other.callback(note));
    Event followed = Event.from(accepted);
    start.signal(1);

    accepted.join();
    followed.toCompletableFuture().join();
    assertThat(other.stats().accepted()).isEqualTo(2);
  }

  @Test
  void aWrapperThatSkipsItsTaskFailsThatTask() {
    SoftwareQueue<Runnable> other = start(task -> Rig.NO_OP).newQueue("other");

    assertThatThrownBy(other.record().toCompletableFuture().thenRun(note)::join)
        .hasMessageContaining("without running its task");
    assertThatThrownBy(SoftwareQueue.supplyAsync(other, () -> 42)::join)
        .hasMessageContaining("without running its task");
  }

  @Test
  void theCommandsOfAnotherDeviceAreLeftAlone() {
    SteppedExecutor<String> stepped =
        SteppedExecutor.ofLabels(
            builder -> builder.taskDecorator(TaskDecoratorTest::carryContext), 1);
    stepped.open("q", 0, 1).enqueue("plain");
    stepped.dispatch();

    assertThat(stepped.hardware(0).take().next()).isEqualTo("plain");
  }

  private void noteContext() {
    rig.ran.add(CONTEXT.get());
  }

  private CompletionStage<?> noteAndReturnAStage() {
    noteContext();
    return CompletableFuture.completedFuture(null);
  }

  private Object argument(Class<?> type, CompletableFuture<?> source) {
    return Map.<Class<?>, Object>of(
            CompletionStage.class, source,
            Executor.class, (Executor) task -> new Thread(task).start(),
            Runnable.class, note,
            Consumer.class, (Consumer<?>) one -> note.run(),
            BiConsumer.class, (BiConsumer<?, ?>) (one, two) -> note.run(),
            Function.class, (Function<?, CompletionStage<?>>) one -> noteAndReturnAStage(),
            BiFunction.class,
                (BiFunction<?, ?, CompletionStage<?>>) (one, two) -> noteAndReturnAStage())
        .get(type);
  }

  private WorkExecutor<Runnable> start(UnaryOperator<Runnable> decorator) {
    return rig.build(rig.builder(HostDevice.withQueues(1)).taskDecorator(decorator));
  }

  private static Runnable carryContext(Runnable task) {
    String captured = CONTEXT.get();
    return () -> {
      String outer = CONTEXT.get();
      CONTEXT.set(captured);
      try {
        task.run();
      } finally {
        CONTEXT.set(outer);
      }
    };
  }
}
