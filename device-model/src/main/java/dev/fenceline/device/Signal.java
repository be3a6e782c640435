package dev.fenceline.device;

/**
 * The completion of one batch, for which another hardware queue can wait.
 *
 * @param hardwareQueue the index of the queue that accepted the batch
 * @param sequence the batch's {@link Batch#sequence}
 */
public record Signal(int hardwareQueue, long sequence) {}
