package dev.fenceline.device.opencl;

import dev.fenceline.device.Device;
import dev.fenceline.device.kit.DeviceConformance;
import dev.fenceline.device.kit.Fixture;
import java.util.List;
import org.junit.jupiter.api.Nested;

/** The kit, on the strict driver, with each way of calling back. */
class FakeConformanceTest {
  @Nested
  class PromptCallbacks extends DeviceConformance<ClCommand> {
    @Override
    protected Fixture<ClCommand> newFixture() {
      return new Faked(FakeDriver.Callbacks.PROMPT);
    }
  }

  @Nested
  class ReversedCallbacks extends DeviceConformance<ClCommand> {
    @Override
    protected Fixture<ClCommand> newFixture() {
      return new Faked(FakeDriver.Callbacks.REVERSED);
    }
  }

  @Nested
  class CallbacksInsideTheCall extends DeviceConformance<ClCommand> {
    @Override
    protected Fixture<ClCommand> newFixture() {
      return new Faked(FakeDriver.Callbacks.INSIDE);
    }
  }

  @Nested
  class NoCallbacks extends DeviceConformance<ClCommand> {
    @Override
    protected Fixture<ClCommand> newFixture() {
      return new Faked(FakeDriver.Callbacks.NEVER);
    }
  }

  private static final class Faked implements Fixture<ClCommand> {
    private final FakeDriver fake;
    private final OpenClDevice device;
    private final ClKernel note;
    private final FakeCommand gate;

    Faked(FakeDriver.Callbacks mode) {
      fake = new FakeDriver(mode);
      device = fake.open(2);
      note = device.build("note").kernel("note");
      gate = fake.newUserEvent();
    }

    @Override
    public Device<ClCommand> device() {
      return device;
    }

    @Override
    public ClCommand marking(int number) {
      return note.launch(Grid.of(1), device.allocate(4), number);
    }

    @Override
    public List<Integer> marks() {
      return List.copyOf(fake.notes);
    }

    @Override
    public ClCommand holding() {
      return fake.waitFor(gate);
    }

    @Override
    public void release() {
      fake.end(gate, QueueCalls.COMPLETE);
    }

    @Override
    public ClCommand failing() {
      FakeCommand failed = fake.newUserEvent();
      fake.end(failed, -5);
      return fake.waitFor(failed);
    }

    @Override
    public void close() {
      fake.verify();
    }
  }
}
