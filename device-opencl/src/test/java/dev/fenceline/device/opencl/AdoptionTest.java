package dev.fenceline.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.nio.IntBuffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.lwjgl.opencl.CL10;

/** One device stands in for the host runtime that owns the context. */
class AdoptionTest {
  private OpenClDevice host;

  @BeforeEach
  void open() {
    host = Installed.open(1);
  }

  @AfterEach
  void close() {
    if (host != null) {
      host.close();
    }
  }

  @Test
  void theHostsQueueAndBufferOutliveTheExecutor() {
    long queue = newQueue(0);
    long memory = host.allocate(8).handle();
    OpenClDevice device = OpenClDevice.adopt(host.context(), queue);
    try (WorkExecutor<ClCommand> executor = WorkExecutor.create(device)) {
      SoftwareQueue<ClCommand> guest = executor.newQueue("guest");
      guest.enqueue(device.adoptBuffer(memory).fill(5));
      assertThatThrownBy(guest::recordTimed).hasMessageContaining("CL_QUEUE_PROFILING_ENABLE");
    }

    IntBuffer result = Installed.ints(0, 0);
    assertThat(CL10.clEnqueueReadBuffer(queue, memory, true, 0, result, null, null)).isZero();
    assertThat(Installed.contentsOf(result)).containsExactly(5, 5);
    assertThat(device.info()).isEqualTo(host.info()).isIn(OpenClDevice.list());
    assertThat(CL10.clReleaseCommandQueue(queue)).isZero();
  }

  @Test
  void anOutOfOrderQueueIsRefused() {
    long queue = newQueue(CL10.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    assumeTrue(queue != 0, "this driver has no out-of-order queues");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> OpenClDevice.adopt(host.context(), queue))
        .withMessageContaining("out of order");
    assertThat(CL10.clReleaseCommandQueue(queue)).isZero();
  }

  @Test
  void anotherContextsBufferIsRefused() {
    try (OpenClDevice other = Installed.open(1)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> host.adoptBuffer(other.allocate(4).handle()))
          .withMessageContaining("no buffer of this device's context");
    }
  }

  private long newQueue(long properties) {
    return CL10.clCreateCommandQueue(
        host.context(), host.info().handle(), properties, (IntBuffer) null);
  }
}
