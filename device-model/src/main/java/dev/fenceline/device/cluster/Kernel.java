package dev.fenceline.device.cluster;

/** What every member of a partition runs, each on a thread of its own. */
@FunctionalInterface
public interface Kernel {
  /**
   * Anything that it throws fails the whole launch.
   *
   * @param member this thread's place at its partition's barrier
   * @throws Exception to fail the launch
   */
  void run(Member member) throws Exception;
}
