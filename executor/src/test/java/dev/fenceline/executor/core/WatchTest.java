package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.event.Line;
import dev.fenceline.queues.SystemParker;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class WatchTest {

  @Test
  void aNewRegistrationEndsTheLast() {
    AtomicInteger calls = new AtomicInteger();
    Watch watch = new Watch(calls::incrementAndGet);
    Line line = Line.timeline("frames", SystemParker.INSTANCE);
    watch.start(line.at(1)::whenComplete);
    watch.start(line.at(2)::whenComplete);

    line.signal(1);
    assertThat(calls).hasValue(0);

    line.signal(2);
    assertThat(calls).hasValue(1);
  }
}
