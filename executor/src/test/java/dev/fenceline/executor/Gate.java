package dev.fenceline.executor;

import dev.fenceline.queues.Uninterruptibly;
import java.util.concurrent.CountDownLatch;

/** A command that holds its hardware queue until the test opens it. Interrupts do not end it. */
final class Gate implements Runnable {
  private final CountDownLatch entered = new CountDownLatch(1);
  private final CountDownLatch opened = new CountDownLatch(1);

  @Override
  public void run() {
    entered.countDown();
    Uninterruptibly.await(opened::await);
  }

  void awaitEntered() throws InterruptedException {
    entered.await();
  }

  boolean wasEntered() {
    return entered.getCount() == 0;
  }

  void open() {
    opened.countDown();
  }
}
