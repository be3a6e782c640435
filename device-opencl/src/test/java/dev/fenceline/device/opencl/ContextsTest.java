package dev.fenceline.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.TimedEvent;
import dev.fenceline.executor.Trace;
import dev.fenceline.executor.WorkExecutor;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ContextsTest {
  private final FakeDriver fake = new FakeDriver(FakeDriver.Callbacks.PROMPT);
  private final long context = fake.objects.make(ObjectCalls.Type.CONTEXT);
  private final long profiled = queue(context, FakeObjects.DEVICE, true, true);

  /** The host's own references are all that is left. */
  @AfterEach
  void releaseAsTheHostRuntimeWould() {
    fake.objects.queues.keySet().stream()
        .filter(queue -> fake.objects.queues.get(queue).context() <= context)
        .forEach(queue -> fake.objects.release(ObjectCalls.Type.QUEUE, queue));
    fake.objects.release(ObjectCalls.Type.CONTEXT, context);
    fake.verify();
  }

  @Test
  void timedEventsAreRefusedOnTheQueueWithoutProfilingAlone() throws Exception {
    long plain = queue(context, FakeObjects.DEVICE, true, false);
    try (WorkExecutor<ClCommand> executor =
        WorkExecutor.builder(adopt(profiled, plain)).trace(Trace.withCapacity(1000)).build()) {
      SoftwareQueue<ClCommand> untimed = executor.newQueue("untimed", 1);
      assertThatExceptionOfType(UnsupportedOperationException.class)
          .isThrownBy(untimed::recordTimed)
          .withMessageContainingAll("'untimed'", "command queue 1", "CL_QUEUE_PROFILING_ENABLE");
      untimed.enqueue(ClCommand.call("traced all the same", raw -> {}));

      TimedEvent timed = executor.newQueue("timed", 0).recordTimed();
      timed.synchronize();
      assertThat(timed.timestamp().domain().name()).startsWith("opencl-");
    }
  }

  @Test
  void queuesThatDoNotBelongTogetherAreRefused() {
    Map.of(
            "out of order", queue(context, FakeObjects.DEVICE, false, true),
            "not of context", queue(context - 1, FakeObjects.DEVICE, true, true),
            "another device", queue(context, FakeObjects.DEVICE + 1, true, true),
            "given twice", profiled,
            "is 0", 0L)
        .forEach(
            (why, second) ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> adopt(profiled, second))
                    .withMessageContainingAll("command queue 1", why));
  }

  @Test
  void aDriverOlderThanOnePointTwoIsRefused() {
    fake.objects.version = "OpenCL 1.1 old";

    assertThatIllegalArgumentException()
        .isThrownBy(() -> adopt(profiled))
        .withMessageContaining("OpenCL 1.1 old");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fake.open(1))
        .withMessageContaining("1.2 or later");
  }

  @Test
  void aQueueThatCannotBeMadeReleasesThoseBeforeIt() {
    fake.objects.refuse("createQueue", 2, -6);

    assertThatThrownBy(() -> fake.open(3)).hasMessageStartingWith("CL_OUT_OF_HOST_MEMORY");
  }

  @Test
  void aDeviceServesOneExecutor() {
    OpenClDevice device = adopt(profiled);
    try (WorkExecutor<ClCommand> first = WorkExecutor.create(device)) {
      assertThatIllegalStateException()
          .isThrownBy(() -> WorkExecutor.create(device))
          .withMessageContaining("already belongs");
      assertThat(first.isHealthy()).isTrue();
    }
  }

  @Test
  void theFirstUsableGpuIsPreferred() {
    List<DeviceInfo> devices =
        List.of(
            FakeObjects.device(1, DeviceInfo.Type.CPU, "OpenCL 3.0"),
            FakeObjects.device(2, DeviceInfo.Type.GPU, "OpenCL 1.0"),
            FakeObjects.device(3, DeviceInfo.Type.GPU, "OpenCL 1.2"),
            FakeObjects.device(4, DeviceInfo.Type.GPU, "OpenCL 3.0"));

    assertThat(OpenClDevice.preferredOf(devices).handle()).isEqualTo(3);
  }

  private OpenClDevice adopt(long... queues) {
    return new OpenClDevice(Contexts.adopt(fake.driver, context, queues));
  }

  private long queue(long owner, long device, boolean isInOrder, boolean isProfiled) {
    return fake.objects.makeQueue(new ObjectCalls.QueueFacts(owner, device, isInOrder, isProfiled));
  }
}
