package dev.fenceline.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.device.cluster.ClusterLaunch;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The threads that run callbacks and continuations belong to their executor, and to no caller. */
class HelperThreadsTest {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void theyInheritNothingFromTheFirstCaller() throws Exception {
    WorkExecutor<Runnable> executor = rig.start(1);
    InheritableThreadLocal<String> tenant = new InheritableThreadLocal<>();
    ThreadGroup request = new ThreadGroup("request");
    Timeline timeline = Timeline.create("t");
    CompletableFuture<Thread> ofTimeline = new CompletableFuture<>();
    SoftwareQueue<Runnable> first = executor.newQueue("first");
    Gate running = rig.gate();
    Thread plugIn =
        new Thread(
            request,
            () -> {
              tenant.set("plug-in");
              first.callback(running);
              Future<?> unused =
                  timeline
                      .at(1)
                      .toCompletableFuture()
                      .thenRun(() -> ofTimeline.complete(Thread.currentThread()));
            });
    WeakReference<?> loader = giveALoader(plugIn);
    plugIn.start();
    plugIn.join();
    plugIn.setContextClassLoader(null);
    running.awaitEntered();

    List<Object> seen = new ArrayList<>();
    SoftwareQueue<Runnable> second = executor.newQueue("second");
    second.callback(
        () ->
            Collections.addAll(seen, Thread.currentThread().getContextClassLoader(), tenant.get()));
    second.synchronize();
    timeline.signal(1);

    assertThat(seen).containsExactly(Thread.currentThread().getContextClassLoader(), null);
    assertThat(ofTimeline.join().getContextClassLoader()).isSameAs(Event.class.getClassLoader());
    assertThat(request.activeCount()).isZero();
    Rig.untilCollected(loader);
  }

  @Test
  void aCallbacksLoaderIsNotLeftForTheNext() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("q");
    List<ClassLoader> seen = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      queue.callback(
          () -> {
            seen.add(Thread.currentThread().getContextClassLoader());
            Thread.currentThread().setContextClassLoader(null);
          });
    }
    queue.synchronize();

    assertThat(seen).hasSize(50).doesNotContainNull();
  }

  @Test
  void theyEndWithTheirExecutor() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    WorkExecutor<Runnable> executor = rig.start(1);
    SoftwareQueue<Runnable> queue = executor.queue("q").shared().open();
    Gate gate = rig.gate();
    queue.callback(gate);
    Future<?> unused = queue.record().toCompletableFuture();
    SoftwareQueue.asExecutorService(queue).execute(Rig.NO_OP);
    gate.awaitEntered();
    assertThat(helpersBeyond(before)).contains("fenceline-relay", "fenceline-helper");
    gate.open();

    executor.close();

    assertThat(helpersBeyond(before)).isEmpty();
  }

  @Test
  void aClusterInACallbackCannotWaitForThatCallback() throws Exception {
    SoftwareQueue<Runnable> queue = rig.start(1).newQueue("q");
    queue.callback(ClusterLaunch.of(1, 2, member -> queue.synchronize()));

    assertThat(Rig.failureOf(queue::synchronize))
        .rootCause()
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("the very callback");
  }

  private static List<String> helpersBeyond(Set<Thread> before) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> !before.contains(thread))
        .map(Thread::getName)
        .filter(name -> name.matches("fenceline-(helper|relay)"))
        .toList();
  }

  private static WeakReference<?> giveALoader(Thread thread) {
    thread.setContextClassLoader(new URLClassLoader(new URL[0]));
    return new WeakReference<>(thread.getContextClassLoader());
  }
}
