package dev.fenceline.device.opencl;

import static dev.fenceline.device.opencl.Installed.contentsOf;
import static dev.fenceline.device.opencl.Installed.ints;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.awaitility.Awaitility.await;

import dev.fenceline.device.clock.Correlation;
import dev.fenceline.executor.Event;
import dev.fenceline.executor.QueueBuilder;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.TimedEvent;
import dev.fenceline.executor.Trace;
import dev.fenceline.executor.WorkExecutor;
import java.io.StringWriter;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.lwjgl.BufferUtils;
import org.lwjgl.opencl.CL10;
import org.lwjgl.system.MemoryUtil;

/** The device behind an executor, on a real driver. */
class InstalledDriverTest {
  private static final String SOURCE =
      """
      kernel void put(global int* out, int at, int value) { out[at] = value; }
      kernel void twice(global int* cells) { cells[get_global_id(0)] *= 2; }
      kernel void optional(global int* out, global int* in) { out[0] = in ? in[0] : -1; }
      kernel void spin(volatile global int* flags) { flags[0] = 1; while (!flags[1]) {} }
      kernel void sum(global int* out, char a, ushort b, long c, float d, int2 e, constant int* f) {
        out[0] = a + b + (int) (c >> 32) + (int) d + e.x * e.y + f[0];
      }
      kernel void reverse(global int* cells, local int* spare) {
        size_t at = get_global_id(1) * 4 + get_global_id(0);
        spare[get_local_id(0)] = cells[at];
        barrier(CLK_LOCAL_MEM_FENCE);
        cells[at] = spare[get_local_size(0) - 1 - get_local_id(0)];
      }
      """;

  private final Trace trace = Trace.withCapacity(1000);
  private OpenClDevice device;
  private WorkExecutor<ClCommand> executor;
  private SoftwareQueue<ClCommand> queue;
  private ClProgram program;
  private ClBuffer cells;

  @BeforeEach
  void start() {
    device = Installed.open(2);
    executor = WorkExecutor.builder(device).trace(trace).build();
    queue = executor.newQueue("main", 0);
    program = device.build(SOURCE);
    cells = device.allocate(32);
    queue.enqueue(cells.write(ints(1, 2, 3, 4, 5, 6, 7, 8)));
    queue.handOver(); // JUnit runs the test on another thread.
  }

  @AfterEach
  void stop() {
    if (executor != null) {
      executor.abort();
      device.close();
    }
  }

  @Test
  void transfersKeepToTheirRanges() throws Exception {
    IntBuffer source = ints(10, 11, 12, 13).position(1).limit(3);
    IntBuffer target = ints(-1, -1, -1, -1).position(2);
    ClBuffer other = device.allocate(32);
    queue.enqueueAll(
        List.of(
            cells.write(4, source),
            cells.fill(24, 8, 9),
            cells.copyTo(0, cells, 16, 4),
            cells.copyTo(other),
            other.read(4, target),
            cells.write(32, ints())));

    assertThat(download(other)).containsExactly(1, 11, 12, 4, 1, 6, 9, 9);
    assertThat(contentsOf(target)).containsExactly(-1, -1, 11, 12);
    assertThat(source.position()).isOne();
  }

  @Test
  void aLaunchHasItsGridAndItsLocalMemory() throws Exception {
    queue.enqueue(program.kernel("twice").launch(Grid.of(2).startingAt(6), cells));
    queue.enqueue(
        program
            .kernel("reverse")
            .launch(Grid.of(4, 2).inGroupsOf(2, 1), cells, LocalMemory.ofBytes(8)));

    assertThat(download(cells)).containsExactly(2, 1, 4, 3, 6, 5, 16, 14);
  }

  @Test
  void argumentsOfEveryKindAreCapturedBeforeTheyCanChange() throws Exception {
    ClBuffer constants = device.allocate(4);
    ByteBuffer vector = BufferUtils.createByteBuffer(8).putInt(0, 100).putInt(4, 500);
    Object[] arguments = {cells, (byte) 1, (short) 20, 300L << 32, 4000f, vector, constants};
    ClCommand launch = program.kernel("sum").launch(Grid.of(1), arguments);
    vector.putInt(0, 0);
    arguments[1] = (byte) 9;
    queue.enqueueAll(List.of(constants.fill(600_000), launch));

    assertThat(download(cells)).startsWith(654_321);
  }

  @Test
  void producersThatLaunchOneKernelAtOnceKeepTheirOwnArguments() throws Exception {
    int launches = 2000;
    ClKernel put = program.kernel("put");
    List<Callable<int[]>> producers = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      int own = i;
      producers.add(
          () -> {
            IntBuffer result = BufferUtils.createIntBuffer(launches);
            try (ClBuffer out = device.allocate(4L * launches);
                SoftwareQueue<ClCommand> mine = executor.newQueue("p" + own, own % 2)) {
              mine.enqueue(out.fill(-1));
              IntStream.range(0, launches)
                  .forEach(at -> mine.enqueue(put.launch(Grid.of(1), out, at, 4 * at + own)));
              mine.enqueue(out.read(result));
            }
            return contentsOf(result);
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(4);
    List<Future<int[]>> results = threads.invokeAll(producers);
    threads.shutdown();

    for (int i = 0; i < 4; i++) {
      int own = i;
      assertThat(results.get(i).get())
          .isEqualTo(IntStream.range(0, launches).map(at -> 4 * at + own).toArray());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWaitHoldsAnotherCommandQueueUntilItsSourceHasRun(boolean exclusive) throws Exception {
    QueueBuilder<ClCommand> builder = executor.queue("waiter").hardwareQueue(1);
    SoftwareQueue<ClCommand> waiter = (exclusive ? builder.exclusive() : builder).open();
    IntBuffer result = ints(0);
    try (Installed.Gate gate = new Installed.Gate(device)) {
      queue.synchronize();
      queue.enqueueAll(List.of(gate.command(), cells.fill(21)));
      waiter.waitFor(queue.record());
      waiter.enqueueAll(
          List.of(program.kernel("twice").launch(Grid.of(1), cells), cells.read(result)));
      cells.close();
      program.close();

      assertThat(waiter.synchronize(Duration.ofMillis(50))).isFalse();
    }
    waiter.synchronize();
    assertThat(result.get(0)).isEqualTo(42);
  }

  /** PoCL's basic device runs a kernel inside the call that enqueues it. */
  @Test
  void aRunningKernelHoldsUpNoEarlierEventNoOtherHardwareQueueAndNoTimeout() throws Exception {
    assumeThat(device.info().type()).as("shares the host's memory").isEqualTo(DeviceInfo.Type.CPU);
    ByteBuffer flags = MemoryUtil.memAlignedAlloc(4096, 4096).putLong(0, 0);
    long memory =
        CL10.clCreateBuffer(device.context(), CL10.CL_MEM_USE_HOST_PTR, flags, (IntBuffer) null);
    SoftwareQueue<ClCommand> other = executor.newQueue("other", 1);
    ClBuffer elsewhere = device.allocate(4);
    try {
      ClCommand spin = program.kernel("spin").launch(Grid.of(1), device.adoptBuffer(memory));
      queue.enqueue(cells.fill(0));
      Event earlier = queue.record();
      queue.enqueue(spin);
      await().until(() -> flags.getInt(0) == 1);

      earlier.synchronize();
      CountDownLatch issued = new CountDownLatch(1);
      other.enqueueAll(
          List.of(elsewhere.fill(1), ClCommand.call("issued", raw -> issued.countDown())));
      // On few cores a driver may have no second thread to run the fill with, but it must get it.
      issued.await();
      assertThat(queue.synchronize(Duration.ofMillis(10))).isFalse();
    } finally {
      flags.putInt(4, 1);
    }
    executor.close();
    CL10.clReleaseMemObject(memory);
    MemoryUtil.memAlignedFree(flags);
  }

  @Test
  void anErrorAtEnqueueFailsOneQueue() throws Exception {
    SoftwareQueue<ClCommand> bad = executor.newQueue("bad", 0);
    bad.enqueue(program.kernel("twice").launch(Grid.of(1 << 30).inGroupsOf(1 << 30), cells));

    assertThatThrownBy(bad::synchronize)
        .cause()
        .isInstanceOfSatisfying(
            OpenClException.class,
            error -> assertThat(error.codeName()).startsWith("CL_INVALID_WORK_"))
        .hasMessageContainingAll(
            "clEnqueueNDRangeKernel", "'twice'", "queue 'bad'", "hardware queue 0");
    assertThat(download(cells)).startsWith(1, 2);
  }

  @Test
  void aNegativeStatusLosesTheDevice() throws Exception {
    queue.synchronize();
    try (Installed.Gate gate = new Installed.Gate(device)) {
      queue.enqueue(gate.command());
      Event end = queue.record();
      gate.reached.await();
      await().until(() -> queue.stats().inFlight() == 1);
      gate.end(CL10.CL_OUT_OF_RESOURCES);

      assertThatThrownBy(end::synchronize)
          .cause()
          .hasMessageContainingAll("execution status", "'gate'", "queue 'main'")
          .hasMessageNotContaining("(-14)");
      assertThat(executor.isHealthy()).isFalse();
      end.settled().synchronize();
    }
  }

  @Test
  void aBufferArgumentMayBeNullAndAGridEmpty() throws Exception {
    queue.enqueue(program.kernel("optional").launch(Grid.of(1), cells, null));
    queue.enqueue(program.kernel("twice").launch(Grid.of(0), cells));

    assertThat(download(cells)).startsWith(-1, 2);
  }

  @Test
  void optionsAndKernelNamesKeepTheirAccents() throws Exception {
    ClProgram accented =
        device.build("kernel void NAME(global int* x) { x[0] = 7; }", "-DNAME=café");
    queue.enqueue(accented.kernel("café").launch(Grid.of(1), cells));

    assertThat(download(cells)).startsWith(7);
  }

  @Test
  void aTypedBufferInTheOtherOrderIsRefused() {
    ByteBuffer bytes =
        ByteBuffer.allocateDirect(8)
            .order(
                ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
                    ? ByteOrder.LITTLE_ENDIAN
                    : ByteOrder.BIG_ENDIAN);
    for (Buffer typed :
        List.of(
            bytes.asFloatBuffer(),
            bytes.asDoubleBuffer(),
            bytes.asIntBuffer(),
            bytes.asLongBuffer(),
            bytes.asShortBuffer(),
            bytes.asCharBuffer())) {
      assertThatThrownBy(() -> cells.write(typed)).hasMessageContaining("ByteOrder.nativeOrder()");
      assertThatThrownBy(() -> cells.read(typed)).hasMessageContaining("ByteOrder.nativeOrder()");
    }
    assertThat(cells.write(bytes).label()).isEqualTo("write");
  }

  @Test
  void aFailedBuildHasTheCompilersLog() {
    assertThatExceptionOfType(OpenClException.class)
        .isThrownBy(() -> device.build("kernel void k() { no_such_name = 1; }"))
        .withMessageContainingAll("CL_BUILD_PROGRAM_FAILURE", "no_such_name");
    assertThat(device.build("kernel void NAME() {}", "-DNAME=chosen").kernel("chosen").name())
        .isEqualTo("chosen");
  }

  @Test
  void timedEventsAreOnTheDevicesClockAndInTheTrace() throws Exception {
    Correlation clock = queue.correlate(Duration.ofMillis(1), Duration.ofSeconds(1));
    long before = System.nanoTime();
    TimedEvent start = queue.recordTimed();
    queue.enqueue(program.kernel("twice").launch(Grid.of(8), cells));
    TimedEvent end = queue.recordTimed();
    end.synchronize();
    long after = System.nanoTime();

    assertThat(end.elapsedSince(start)).isPositive();
    assertThat(end.timestamp().domain()).isSameAs(device.clock().orElseThrow());
    assertThat(clock.toHost(start.timestamp()).high()).isGreaterThan(before);
    assertThat(clock.toHost(end.timestamp()).low()).isLessThan(after);
    StringWriter json = new StringWriter();
    trace.writeTo(json);
    assertThat(json.toString()).contains("\"twice\"", "\"timestamp\"", "by correlation");
  }

  private int[] download(ClBuffer buffer) throws InterruptedException {
    IntBuffer host = BufferUtils.createIntBuffer((int) buffer.size() / 4);
    queue.enqueue(buffer.read(host));
    queue.synchronize();
    return contentsOf(host);
  }
}
