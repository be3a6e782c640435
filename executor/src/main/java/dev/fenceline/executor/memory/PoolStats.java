package dev.fenceline.executor.memory;

/** A snapshot of a {@link BufferPool}. It is immutable. Sizes are those of the size classes. */
public final class PoolStats {
  private final long limitBytes;
  private final long allocatedBytes;
  private final long acquiredBytes;
  private final long idleBytes;
  private final long peakBytes;
  private final long allocations;
  private final long reuses;
  private final long reusesBehindAWait;

  PoolStats(
      long limitBytes,
      long allocatedBytes,
      long acquiredBytes,
      long idleBytes,
      long peakBytes,
      long allocations,
      long reuses,
      long reusesBehindAWait) {
    this.limitBytes = limitBytes;
    this.allocatedBytes = allocatedBytes;
    this.acquiredBytes = acquiredBytes;
    this.idleBytes = idleBytes;
    this.peakBytes = peakBytes;
    this.allocations = allocations;
    this.reuses = reuses;
    this.reusesBehindAWait = reusesBehindAWait;
  }

  /** {@return the most that its buffers may have together} */
  public long limitBytes() {
    return limitBytes;
  }

  /** {@return what they have now: acquired, pending and idle} */
  public long allocatedBytes() {
    return allocatedBytes;
  }

  /** {@return the bytes that have been acquired and not released} */
  public long acquiredBytes() {
    return acquiredBytes;
  }

  /** {@return the bytes whose release has settled, which a trim would free} */
  public long idleBytes() {
    return idleBytes;
  }

  /** {@return the most that they have ever had} */
  public long peakBytes() {
    return peakBytes;
  }

  /** {@return how many buffers it has allocated} */
  public long allocations() {
    return allocations;
  }

  /** {@return how many acquires have found a released buffer} */
  public long reuses() {
    return reuses;
  }

  /** {@return how many of those needed a wait in their queue} */
  public long reusesBehindAWait() {
    return reusesBehindAWait;
  }

  /** {@return the bytes that have been released, and may still be in use} */
  public long pendingBytes() {
    return allocatedBytes - acquiredBytes - idleBytes;
  }

  @Override
  public String toString() {
    return "PoolStats[%d of %d bytes: %d acquired, %d pending, %d idle; peak %d; %d allocations, %d reuses]"
        .formatted(
            allocatedBytes,
            limitBytes,
            acquiredBytes,
            pendingBytes(),
            idleBytes,
            peakBytes,
            allocations,
            reuses);
  }
}
