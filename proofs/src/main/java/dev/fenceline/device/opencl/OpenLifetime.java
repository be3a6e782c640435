package dev.fenceline.device.opencl;

/** The count of holds that guards every OpenCL object, for proofs outside its package. */
public final class OpenLifetime {
  private final Lifetime lifetime;

  public OpenLifetime(Runnable end) {
    lifetime = new Lifetime(end);
  }

  /** Runs the use under a hold, unless it is closed. */
  public void tryUse(Runnable use) {
    if (lifetime.tryHold()) {
      use.run();
      lifetime.drop();
    }
  }

  public void close() {
    lifetime.close();
  }
}
