package dev.fenceline.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.lwjgl.BufferUtils;

/** What could crash the JVM in a real driver never gets there. */
class BadInputTest {
  private static final Grid ONE = Grid.of(1);

  private final ByteBuffer host = ByteBuffer.allocateDirect(16);
  private OpenClDevice device;
  private ClBuffer buffer;

  @BeforeEach
  void open() {
    device = Installed.open(1);
    buffer = device.allocate(16);
  }

  @AfterEach
  void close() {
    if (device != null) {
      device.close();
    }
  }

  @Test
  void aRangeOutsideABuffer() {
    ClBuffer small = device.allocate(8);
    refused(() -> buffer.write(1, host), "write of 16 bytes at offset 1", "0 to 16");
    refused(() -> buffer.read(-1, host), "offset -1");
    refused(() -> buffer.read(Long.MAX_VALUE, host), "offset " + Long.MAX_VALUE);
    refused(() -> small.write(BufferUtils.createDoubleBuffer(2)), "16 bytes", "0 to 8");
    refused(() -> buffer.copyTo(small), "copy of 16 bytes", "0 to 8");
    refused(() -> buffer.copyTo(12, small, 0, 8), "offset 12");
    refused(() -> buffer.copyTo(0, small, 0, -1), "-1 bytes");
    refused(() -> buffer.copyTo(0, buffer, 4, 8), "overlaps");
    refused(() -> buffer.fill(8, 16, 0), "fill of 16 bytes");
    refused(() -> buffer.fill(2, 4, 0), "multiples of 4");
    refused(() -> buffer.fill(ByteBuffer.allocate(3)), "3 bytes");
    refused(() -> buffer.fill("0"), "a String");
    refused(() -> device.allocate(0), "cannot be 0");
    refused(() -> device.allocate(Long.MAX_VALUE), "cannot be " + Long.MAX_VALUE);
  }

  @Test
  void hostMemoryThatTheDriverCannotUse() {
    refused(() -> buffer.write(ByteBuffer.allocate(4)), "heap buffer", "allocateDirect");
    refused(() -> buffer.read(FloatBuffer.allocate(1)), "heap buffer");
    refused(() -> buffer.read(host.asReadOnlyBuffer()), "read-only");
    refused(() -> buffer.write(host.position(16)), "limit, 16", "flip");
  }

  @Test
  void argumentsOfTheWrongNumberOrType() {
    ClProgram program =
        device.build(
            """
        typedef struct { int a, b; } pair;
        kernel void k(global float* x, float factor, local int* spare, uint3 v, pair p) {}
        """);
    ClKernel kernel = program.kernel("k");
    Object[] good = {buffer, 1f, LocalMemory.ofBytes(4), nativeBytes(16), nativeBytes(8)};
    assertThat(kernel.launch(ONE, good).label()).isEqualTo("k");

    refused(() -> kernel.launch(ONE, buffer), "1 arguments", "'float factor'");
    refused(
        () -> kernel.launch(ONE, with(good, 0, 1234L)),
        "argument 0",
        "the Long 1234",
        "give a ClBuffer");
    refused(() -> kernel.launch(ONE, with(good, 1, null)), "cannot be null");
    refused(() -> kernel.launch(ONE, with(good, 1, 2)), "the Integer 2", "Float");
    refused(() -> kernel.launch(ONE, with(good, 1, 2.0)), "the Double 2.0");
    refused(() -> kernel.launch(ONE, with(good, 2, buffer)), "give a LocalMemory");
    refused(
        () -> kernel.launch(ONE, with(good, 2, LocalMemory.ofBytes(Integer.MAX_VALUE))),
        "more local memory");
    refused(() -> kernel.launch(ONE, with(good, 3, nativeBytes(12))), "12 bytes", "of 16 bytes");
    refused(() -> kernel.launch(ONE, with(good, 4, nativeBytes(1 << 20))), "1 to 32768");
    refused(() -> kernel.launch(ONE, with(good, 4, 1L)), "the Long 1", "exactly its bytes");
    ByteOrder foreign =
        ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN)
            ? ByteOrder.LITTLE_ENDIAN
            : ByteOrder.BIG_ENDIAN;
    refused(
        () -> kernel.launch(ONE, with(good, 3, nativeBytes(16).order(foreign))),
        foreign.toString(),
        "native order");
    refused(() -> kernel.launch(Grid.of(1L << 32), good), "4294967296 work-groups");
    refused(() -> kernel.launch(Grid.of(65_536, 131_072).inGroupsOf(1, 2), good), "below 2^32");
    assertThat(kernel.launch(Grid.of(1L << 32).inGroupsOf(2), good)).hasToString("k");
    refused(() -> device.build("x", "-DX=1 -I "), "'-DX=1 -I '");
    refused(() -> device.build("x", "-D"), "'-D'");
    refused(() -> program.kernel("K"), "no kernel 'K'", "[k]");
    refused(() -> device.build(""), "empty");
  }

  @Test
  void aNumberForASamplerOrABufferForAnImage() {
    ClProgram program =
        device.build(
            """
        #ifdef __IMAGE_SUPPORT__
        kernel void sampled(sampler_t s) {}
        kernel void imaged(read_only image2d_t i) {}
        #endif
        kernel void other() {}
        """);
    assumeTrue(program.toString().contains("sampled"), "this device has no images");

    refused(() -> program.kernel("sampled").launch(ONE, 1L), "ClCommand.call");
    refused(() -> program.kernel("imaged").launch(ONE, buffer), "ClCommand.call");
  }

  @Test
  void aGridOrADeviceOutOfRange() {
    refused(Grid::of, "dimensions cannot be 0");
    refused(() -> Grid.of(1, 1, 1, 1), "cannot be 4");
    refused(() -> Grid.of(4, -1), "cannot be -1");
    refused(() -> Grid.of(1L << 40, 1L << 40), "cannot be " + (1L << 40));
    refused(() -> Grid.of(4).inGroupsOf(2, 2), "[2, 2]", "one for each");
    refused(() -> Grid.of(4).inGroupsOf(0), "cannot be 0");
    refused(() -> Grid.of(4).startingAt(-1), "cannot be -1");
    refused(() -> LocalMemory.ofBytes(0), "cannot be 0");
    refused(() -> OpenClDevice.withQueues(257), "257", "1 to 256");
    refused(() -> OpenClDevice.adopt(0, 1), "the context is 0");
    refused(() -> OpenClDevice.adopt(device.context()), "cannot be 0");
    refused(() -> device.adoptBuffer(0), "is 0");
  }

  @Test
  void anotherDevicesBufferWhichLeavesTheQueueSound() throws InterruptedException {
    OpenClDevice other = Installed.open(1);
    try (WorkExecutor<ClCommand> executor = WorkExecutor.create(other)) {
      SoftwareQueue<ClCommand> queue = executor.newQueue("q");
      refused(() -> queue.enqueue(buffer.fill(0)), "another OpenClDevice");
      refused(() -> buffer.copyTo(other.allocate(16)), "another OpenClDevice");
      queue.synchronize();
    }
  }

  @Test
  void whatIsClosed() {
    ClProgram program = device.build("kernel void k(global int* x) {}");
    ClKernel kernel = program.kernel("k");
    ClBuffer open = device.allocate(16);
    buffer.close();
    buffer.close();
    closed(
        () -> buffer.write(host),
        () -> open.copyTo(buffer),
        () -> kernel.launch(ONE, buffer),
        buffer::handle,
        () -> ClCommand.call("c", raw -> {}, buffer));
    program.close();
    closed(() -> kernel.launch(ONE, open), () -> program.kernel("k"), program::handle);
    device.close();
    closed(
        () -> open.fill(0),
        () -> device.build("x"),
        device::context,
        () -> WorkExecutor.create(device));
    open.close();
  }

  private static ByteBuffer nativeBytes(int count) {
    return ByteBuffer.allocate(count).order(ByteOrder.nativeOrder());
  }

  private static Object[] with(Object[] arguments, int index, Object value) {
    Object[] changed = arguments.clone();
    changed[index] = value;
    return changed;
  }

  private static void refused(ThrowingCallable call, String... words) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(words);
  }

  private static void closed(ThrowingCallable... calls) {
    assertThat(calls)
        .allSatisfy(
            call ->
                assertThatIllegalStateException().isThrownBy(call).withMessageContaining("closed"));
  }
}
