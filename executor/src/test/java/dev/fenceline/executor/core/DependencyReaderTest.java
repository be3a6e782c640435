package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.ExecutorInternals;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.event.Dependency;
import dev.fenceline.executor.event.Leaf;
import dev.fenceline.executor.event.Line;
import dev.fenceline.executor.rig.SteppedExecutor;
import dev.fenceline.queues.SystemParker;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DependencyReaderTest {
  @Test
  void aWaitThatIsOnTheDeviceIsReadOnceByThePointsBehindIt() {
    QueueState<String> queue =
        ExecutorInternals.stateOf(SteppedExecutor.ofLabels(1).executor.newQueue("q"));
    Leaf source = Line.timeline("frames", SystemParker.INSTANCE).at(1);
    queue.deviceWait = new Directives.Placed(5, new Wait(source));
    DependencyReader reader = new DependencyReader(queue, null);
    List<Dependency> read = new ArrayList<>();

    reader.readUpTo(5, read::add);
    assertThat(read).isEmpty();

    reader.readUpTo(6, read::add);
    assertThat(read).hasSize(1);
    reader.readUpTo(7, read::add);
    assertThat(read).containsExactly(new Dependency(source, Dependency.Kind.AWAITS));
  }

  @Test
  void soIsOneThatASharedQueueHasYetToUnpack() {
    SteppedExecutor<String> rig = SteppedExecutor.ofLabels(1);
    SoftwareQueue<String> queue = rig.executor.queue("shared").shared().open();
    rig.engine.dispatcher(0).token.takeOrMark();
    queue.waitFor(Timeline.create("first").at(1));
    queue.waitFor(Timeline.create("second").at(1));
    List<Dependency> read = new ArrayList<>();

    new DependencyReader(ExecutorInternals.stateOf(queue), null).readUpTo(1, read::add);

    assertThat(read).singleElement().asString().contains("first");
  }
}
