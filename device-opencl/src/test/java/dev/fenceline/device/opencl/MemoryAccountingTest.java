package dev.fenceline.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.Timeline;
import dev.fenceline.executor.WorkExecutor;
import dev.fenceline.executor.graph.Graph;
import dev.fenceline.executor.memory.BufferPool;
import dev.fenceline.executor.memory.Lease;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Memory, slices, pools and binaries on a driver that forgives nothing, and has 1 MiB. */
class MemoryAccountingTest {
  private static final int MEMORY = 1 << 20;

  private final FakeDriver fake = new FakeDriver(FakeDriver.Callbacks.PROMPT);
  private final OpenClDevice device = fake.open(2, DrainAtClose.PATIENCE);

  @AfterEach
  void nothingIsMisusedOrLeft() {
    device.close();
    fake.verify();
    assertThat(device.bytesInUse()).isZero();
  }

  @Test
  void anAllocationBeyondTheDevicesMemoryIsRefusedUntilSomeIsFreed() {
    ClBuffer most = device.allocate(MEMORY - 10);

    assertThatThrownBy(() -> device.allocate(11))
        .isInstanceOf(OpenClException.class)
        .hasMessageContainingAll("CL_MEM_OBJECT_ALLOCATION_FAILURE", "11 bytes", "1048566 of");
    device.allocate(10);
    assertThat(device.bytesInUse()).isEqualTo(MEMORY);

    most.close();
    assertThat(device.bytesInUse()).isEqualTo(10);
  }

  @Test
  void whatTheDriverRefusesIsNotCounted() {
    ClBuffer buffer = device.allocate(64);
    Stream.of("createBuffer", "createSubBuffer", "map")
        .forEach(call -> fake.objects.refuse(call, 0, -4));

    assertThatThrownBy(() -> device.allocate(100)).isInstanceOf(OpenClException.class);
    assertThatThrownBy(() -> buffer.slice(0, 16)).isInstanceOf(OpenClException.class);
    assertThatThrownBy(() -> device.allocatePinned(100)).isInstanceOf(OpenClException.class);
    buffer.close();

    assertThat(device.bytesInUse()).isZero();
    assertThat(fake.objects.live()).doesNotContain(ObjectCalls.Type.BUFFER);
  }

  @Test
  void aSliceKeepsItsMemoryAndCannotBeCopiedOverItself() {
    ClBuffer whole = device.allocate(256);
    ClBuffer half = whole.slice(128, 128);
    ClBuffer quarter = half.slice(64, 64);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> whole.copyTo(200, quarter, 0, 16))
        .withMessageContaining("overlaps");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> whole.slice(8, 8))
        .withMessageContaining("multiple of 16");
    assertThatIllegalArgumentException().isThrownBy(() -> half.slice(64, 65));

    whole.close();
    half.close();
    assertThatIllegalStateException().isThrownBy(() -> whole.slice(0, 16));
    assertThat(device.bytesInUse()).isEqualTo(256);
    quarter.close();
    assertThat(device.bytesInUse()).isZero();
  }

  @Test
  void aWarmPoolCallsNoDriver() {
    try (WorkExecutor<ClCommand> executor = WorkExecutor.create(device);
        BufferPool<ClBuffer> pool = ClPools.ofDeviceMemory(device, MEMORY)) {
      SoftwareQueue<ClCommand> queue = executor.newQueue("q");
      ClBuffer first = pool.acquire(queue, 1000);
      pool.release(queue, first);
      Stream.of("createBuffer", "retain").forEach(call -> fake.objects.refuse(call, 0, -4));

      for (int i = 0; i < 1000; i++) {
        try (Lease<ClBuffer> lease = pool.lease(queue, 1000)) {
          assertThat(lease.buffer()).isSameAs(first);
        }
      }
      assertThat(device.bytesInUse()).isEqualTo(1024);
    }
  }

  @Test
  void aLaunchHoldsItsBuffersFromTheCallUntilItsLastNodeIsOver() throws Exception {
    try (WorkExecutor<ClCommand> executor = WorkExecutor.create(device)) {
      ClKernel note = device.build("note").kernel("note");
      Graph.Builder<ClCommand, ClBuffer> builder = Graph.builder("notes");
      Graph.Node first = builder.bind(cells -> note.launch(Grid.of(1), cells, 1));
      builder.bind(cells -> note.launch(Grid.of(1), cells, 2), first);
      builder.bind(
          cells -> note.launch(Grid.of(1), cells, 3),
          builder.callback(cells -> Objects.checkIndex(1, 1), first));
      Graph<ClCommand, ClBuffer> graph = builder.build();
      SoftwareQueue<ClCommand> queue = executor.newQueue("q");
      Timeline gate = Timeline.create("gate");
      queue.waitFor(gate.at(1));
      for (int launch = 0; launch < 2; launch++) {
        try (ClBuffer cells = device.allocate(64)) {
          graph.launch(queue, cells);
        }
      }
      assertThat(device.bytesInUse()).isEqualTo(128);

      gate.signal(1);

      assertThatThrownBy(queue::synchronize).hasCauseInstanceOf(IndexOutOfBoundsException.class);
      assertThat(fake.notes).containsExactly(1, 2);
      assertThat(device.bytesInUse()).isZero();
    }
  }

  @Test
  void aLoadedProgramHasItsParametersThoughTheDriverDoesNotTellThem() {
    byte[] binary = device.build("note").binary();
    fake.objects.refuse("parameters", 0, -19);

    ClProgram loaded = device.load(binary);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> loaded.kernel("note").launch(Grid.of(1), null, 1.0f))
        .withMessageContaining("'int number'");
    assertThat(loaded.binary()).isEqualTo(binary);
  }

  @Test
  void aBinaryThatIsChangedAnywhereOrOfAnotherDeviceNeverReachesTheDriver() {
    byte[] binary = device.build("note").binary();
    for (int at = 0; at < binary.length; at++) {
      byte[] changed = binary.clone();
      changed[at] ^= 1;
      for (byte[] bad : List.of(changed, Arrays.copyOf(binary, at))) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> device.load(bad))
            .withMessageContaining("build the program from its source");
      }
    }
    byte[] foreign =
        new ProgramBinary(Map.of(), new byte[1])
            .write(FakeObjects.device(1, DeviceInfo.Type.CPU, "OpenCL 3.0"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> device.load(foreign))
        .withMessageContaining("is for CPU 'fake'");
  }
}
