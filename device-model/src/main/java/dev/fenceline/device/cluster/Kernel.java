package dev.fenceline.device.cluster;

/** What every member of a partition runs, each on a thread of its own. */
@FunctionalInterface
public interface Kernel {
  /** Anything that it throws fails the whole launch. */
  void run(Member member) throws Exception;
}
