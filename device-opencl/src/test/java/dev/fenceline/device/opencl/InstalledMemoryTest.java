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
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Arrays, pinned memory, slices, pools, binaries and graphs, on a real driver. */
class InstalledMemoryTest {
  private static final String SOURCE =
      "kernel void add(global int* cells, int more) { cells[get_global_id(0)] += more; }";

  private OpenClDevice device;
  private WorkExecutor<ClCommand> executor;
  private SoftwareQueue<ClCommand> queue;

  @BeforeEach
  void start() {
    device = Installed.open(2);
    executor = WorkExecutor.create(device);
    queue = executor.newQueue("main", 0);
  }

  @AfterEach
  void stop() {
    if (executor != null) {
      executor.abort();
      device.close();
    }
  }

  @Test
  void anArrayOfEachTypeComesBackAsItWent() throws Exception {
    ClBuffer buffer = device.allocate(64);
    for (Object array :
        List.of(
            new byte[] {1, -2, 3},
            new short[] {1, -2, 3},
            new char[] {'a', 'b'},
            new int[] {1, -2, 3},
            new long[] {1, -2L << 40, 3},
            new float[] {1.5f, -2},
            new double[] {1.5, -2},
            new int[0])) {
      Object back = Array.newInstance(array.getClass().getComponentType(), Array.getLength(array));
      queue.enqueueAll(List.of(buffer.writeArray(8, array), buffer.readArray(8, back)));
      queue.synchronize();

      assertThat(back).isEqualTo(array);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> buffer.writeArray(new boolean[1]))
        .withMessageContaining("boolean[]");
    assertThatIllegalArgumentException().isThrownBy(() -> buffer.readArray(new long[9]));
  }

  @Test
  void manyTransfersInFlightDoNotShareTheirStaging() throws Exception {
    ClBuffer buffer = device.allocate(80 << 20);
    List<int[]> sent = new ArrayList<>();
    List<int[]> back = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      sent.add(new SplittableRandom(i).ints(i == 100 ? 17 << 20 : 1000 + i).toArray());
      back.add(new int[sent.get(i).length]);
      queue.enqueueAll(List.of(buffer.writeArray(sent.get(i)), buffer.readArray(back.get(i))));
    }

    queue.synchronize();

    assertThat(IntStream.range(0, 200)).allMatch(i -> Arrays.equals(sent.get(i), back.get(i)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anUploadBehindAReadOfItsArrayHasWhatWasRead(boolean isOnAnotherQueue) throws Exception {
    SoftwareQueue<ClCommand> uploads = isOnAnotherQueue ? executor.newQueue("other", 1) : queue;
    ClBuffer from = device.allocate(4);
    ClBuffer to = device.allocate(4 * 200);
    int[] result = new int[200];
    for (int i = 0; i < result.length; i++) {
      int[] between = {-1};
      queue.enqueueAll(List.of(from.fill(i), from.readArray(between)));
      if (isOnAnotherQueue) {
        uploads.waitFor(queue.record());
      }
      uploads.enqueue(to.writeArray(4L * i, between));
    }
    uploads.enqueue(to.readArray(result));
    uploads.synchronize();

    assertThat(result).containsExactly(IntStream.range(0, 200).toArray());
  }

  @Test
  void anUploadHasWhatTheHostWroteAfterTheRead() throws Exception {
    ClBuffer buffer = device.allocate(4);
    int[] value = {0};
    int[] result = {0};
    queue.enqueueAll(List.of(buffer.fill(7), buffer.readArray(value)));
    queue.callback(() -> value[0]++);
    queue.enqueueAll(List.of(buffer.writeArray(value), buffer.readArray(result)));
    queue.synchronize();

    assertThat(result).containsExactly(8);
  }

  @Test
  void pinnedMemoryOutlivesItsCloseForTheCommandsThatUseIt() throws Exception {
    ClBuffer buffer = device.allocate(16);
    PinnedBuffer out = device.allocatePinned(32);
    Timeline gate = Timeline.create("gate");
    queue.waitFor(gate.at(1));
    try (PinnedBuffer in = device.allocatePinned(16)) {
      in.put(0, new int[] {1, 2, 3});
      in.access(12, 4, view -> view.putInt(4));
      queue.enqueueAll(List.of(buffer.write(0, in, 0, 16), buffer.read(4, out, 20, 12)));
    }
    gate.signal(1);
    queue.synchronize();

    int[] values = new int[3];
    out.get(20, values);
    assertThat(values).containsExactly(2, 3, 4);
    assertThatIllegalArgumentException().isThrownBy(() -> out.get(24, values));
    out.close();
    assertThatIllegalStateException().isThrownBy(() -> out.get(0, values));
  }

  @Test
  void onePooledPinnedBufferCarriesEachTransferInTurn() throws Exception {
    ClBuffer buffer = device.allocate(40);
    try (BufferPool<PinnedBuffer> pool = ClPools.ofPinnedMemory(device, 64)) {
      for (int i = 0; i < 10; i++) {
        int[] value = {i};
        PinnedBuffer pinned = pool.acquire(queue, 4);
        queue.callback(() -> pinned.put(0, value));
        queue.enqueue(buffer.write(4L * i, pinned, 0, 4));
        pool.release(queue, pinned);
      }
      int[] back = new int[10];
      queue.enqueue(buffer.readArray(back));
      queue.synchronize();

      assertThat(back).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
      assertThat(pool.stats().allocations()).isOne();
    }
  }

  @Test
  void aKernelOnASliceChangesOnlyThatRange() throws Exception {
    int step = device.info().sliceAlignment();
    ClBuffer whole = device.allocate(4L * step);
    ClBuffer slice = whole.slice(step, 2L * step).slice(step, 8);
    int[] values = new int[step];

    queue.enqueue(whole.fill(1));
    queue.enqueue(device.build(SOURCE).kernel("add").launch(Grid.of(2), slice, 10));
    queue.enqueue(whole.readArray(values));
    queue.synchronize();

    assertThat(IntStream.range(0, step).filter(i -> values[i] == 11))
        .containsExactly(step / 2, step / 2 + 1);
  }

  @Test
  void aSavedProgramRunsOnAnotherDeviceOfTheSameKind() throws Exception {
    byte[] binary;
    try (OpenClDevice other = Installed.open(1)) {
      binary = other.build(SOURCE).binary();
    }
    ClBuffer cells = device.allocate(8);
    int[] values = {1, 2};

    queue.enqueue(cells.writeArray(values.clone()));
    queue.enqueue(device.load(binary).kernel("add").launch(Grid.of(2), cells, 10));
    queue.enqueue(cells.readArray(values));
    queue.synchronize();

    assertThat(values).containsExactly(11, 12);
  }

  @Test
  void fourTimesTheDevicesMemoryIsRefused() {
    long size = device.info().memoryBytes() / 64;
    List<ClBuffer> buffers = new ArrayList<>();

    assertThatThrownBy(
            () -> IntStream.range(0, 256).forEach(i -> buffers.add(device.allocate(size))))
        .isInstanceOf(OpenClException.class);

    assertThat(device.bytesInUse()).isEqualTo(size * buffers.size());
    assertThat(buffers.size()).isBetween(1, 64);
  }

  @Test
  void launchesOfAGraphWithBranchesShareTwoPooledBuffers() throws Exception {
    @SuppressWarnings("ArrayRecordComponent") // The launch fills them.
    record Job(ClBuffer left, ClBuffer right, int value, int[] leftResult, int[] rightResult) {}
    ClKernel add = device.build(SOURCE).kernel("add");
    Graph.Builder<ClCommand, Job> builder = Graph.builder("branches");
    Graph.Node filled = builder.bind(job -> job.left.fill(job.value));
    Graph.Node copied = builder.bind(job -> job.left.copyTo(job.right), filled);
    Graph.Node left = builder.bind(job -> add.launch(Grid.of(4), job.left, 100), copied);
    Graph.Node right = builder.bind(job -> add.launch(Grid.of(4), job.right, 200), copied);
    builder.bind(job -> job.left.readArray(job.leftResult), left);
    builder.bind(job -> job.right.readArray(job.rightResult), right);
    Graph<ClCommand, Job> graph = builder.build();
    List<SoftwareQueue<ClCommand>> queues = List.of(queue, executor.newQueue("other", 1));
    BufferPool<ClBuffer> pool = ClPools.ofDeviceMemory(device, 128);
    List<Job> jobs = new ArrayList<>();

    for (int i = 0; i < 100; i++) {
      SoftwareQueue<ClCommand> own = queues.get(i % 2);
      try (Lease<ClBuffer> one = pool.lease(own, 16);
          Lease<ClBuffer> two = pool.lease(own, 16)) {
        jobs.add(new Job(one.buffer(), two.buffer(), i, new int[4], new int[4]));
        graph.launch(own, jobs.get(i));
      }
    }
    executor.synchronize();

    assertThat(jobs)
        .allMatch(
            job -> job.leftResult[3] == job.value + 100 && job.rightResult[3] == job.value + 200);
    assertThat(device.bytesInUse()).isEqualTo(128);
  }
}
