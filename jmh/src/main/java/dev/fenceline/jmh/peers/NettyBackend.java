package dev.fenceline.jmh.peers;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Netty's NIO event loop, with no channel. Its task queue is lock-free, unlike the default loop's.
 */
final class NettyBackend implements Backend {
  private final EventLoopGroup group =
      new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final EventLoop loop = group.next();
  private final int slotsEach;

  NettyBackend(int slotsEach) {
    this.slotsEach = slotsEach;
  }

  @Override
  public Port open() {
    return new ThrottledPort(slotsEach) {
      @Override
      void add(Runnable command) {
        loop.execute(command);
      }

      @Override
      public void call(Runnable command) {
        CompletableFuture.runAsync(command, loop).join();
      }

      @Override
      CompletableFuture<?> mark() {
        return CompletableFuture.runAsync(() -> {}, loop);
      }
    };
  }

  @Override
  public void stop() throws InterruptedException {
    group.shutdownGracefully(0, 1, TimeUnit.SECONDS).await();
  }
}
