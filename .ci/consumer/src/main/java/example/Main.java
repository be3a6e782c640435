package example;

import dev.fenceline.device.host.HostDevice;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.WorkExecutor;
import java.util.Arrays;

final class Main {
  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    // FROM THE README
  }
}
