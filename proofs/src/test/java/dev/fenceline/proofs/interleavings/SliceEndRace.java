package dev.fenceline.proofs.interleavings;

import dev.fenceline.device.Batch;
import dev.fenceline.executor.SoftwareQueue;
import dev.fenceline.executor.rig.DeviceKind;
import dev.fenceline.executor.rig.Race;
import dev.fenceline.executor.rig.SteppedExecutor;

/** A race that starts with a slice whose one command has run, and which is not yet completed. */
abstract class SliceEndRace extends Race {
  final SteppedExecutor<Runnable> rig = stepped(DeviceKind.INLINE, 1);
  final SoftwareQueue<Runnable> queue = rig.open("queue", 0, 4);
  final Batch<Runnable> slice;

  SliceEndRace() {
    queue.enqueue(journal.step("only"));
    rig.answerSignals();
    slice = rig.hardware(0).begin();
  }
}
