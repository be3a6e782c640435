package dev.fenceline.device.kit;

import dev.fenceline.device.Device;
import dev.fenceline.device.sed.Output;
import dev.fenceline.device.sed.SedConfig;
import dev.fenceline.device.sed.SedDevice;
import dev.fenceline.device.sed.SedFault;
import dev.fenceline.device.sed.SedListener;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

class SedDeviceConformanceTest extends DeviceConformance<Output> {
  @Override
  protected Fixture<Output> newFixture() {
    return new SedFixture();
  }

  /** Each mark is due a cycle after the last, and time goes no further than the last one placed. */
  private static final class SedFixture implements Fixture<Output>, SedListener {
    private final SedDevice device = SedDevice.stepped(SedConfig.of("mark", "hold"), this);
    private final Queue<Integer> marks = new ConcurrentLinkedQueue<>();
    private final AtomicLong made = new AtomicLong();
    private final AtomicLong lastPlaced = new AtomicLong();
    private volatile boolean released;

    @Override
    public Device<Output> device() {
      return device;
    }

    @Override
    public Output marking(int number) {
      return new Output("mark", made.addAndGet(8), 0, number);
    }

    @Override
    public List<Integer> marks() {
      return List.copyOf(marks);
    }

    @Override
    public Output holding() {
      return Output.on("hold", Output.MAX_TIMESTAMP);
    }

    @Override
    public void release() {
      released = true;
    }

    @Override
    public Output failing() {
      return Output.on("mark", 0);
    }

    @Override
    public void advance() {
      try {
        device.advanceTo(released ? Output.MAX_TIMESTAMP : lastPlaced.get());
      } catch (IllegalStateException stopped) {
        // The kit also waits for a device that it has aborted or closed.
      }
    }

    @Override
    public void placed(Output output, int lane) {
      if (output.channel().equals("mark")) {
        lastPlaced.set(output.timestamp());
      }
    }

    @Override
    public void fired(Output output, long time) {
      if (output.channel().equals("mark")) {
        marks.add((int) output.data());
      }
    }

    @Override
    public void dropped(SedFault fault) {}
  }
}
