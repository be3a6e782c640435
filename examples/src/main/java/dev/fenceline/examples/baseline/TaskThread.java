package dev.fenceline.examples.baseline;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** A thread behind a bounded queue, of the same capacity as a default software queue. */
final class TaskThread {
  private final BlockingQueue<Task> tasks = new ArrayBlockingQueue<>(4096);
  private final Thread thread;

  TaskThread(String name) {
    thread = new Thread(this::serve, name);
    thread.start();
  }

  void put(Task task) throws InterruptedException {
    tasks.put(task);
  }

  boolean isEmpty() {
    return tasks.isEmpty();
  }

  void stop() {
    thread.interrupt();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void serve() {
    try {
      while (true) {
        tasks.take().run();
      }
    } catch (InterruptedException stopped) {
      tasks.clear();
    }
  }

  interface Task {
    void run() throws InterruptedException;
  }
}
