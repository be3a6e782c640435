package dev.fenceline.executor.event;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Shows one of an executor's futures as a mere {@link CompletionStage}. The JDK's own minimal stage
 * derives plain futures, whose continuations no decorator wraps and no drain waits for.
 */
final class MinimalStage implements InvocationHandler {
  private final CompletableFuture<?> future;

  private MinimalStage(CompletableFuture<?> future) {
    this.future = future;
  }

  @SuppressWarnings("unchecked") // The stage has the future's value.
  static <T extends @Nullable Object> CompletionStage<T> of(CompletableFuture<T> future) {
    Class<?>[] types = {CompletionStage.class};
    return (CompletionStage<T>)
        Proxy.newProxyInstance(
            MinimalStage.class.getClassLoader(), types, new MinimalStage(future));
  }

  @Override
  @SuppressWarnings({"ReferenceEquality", "FutureReturnValueIgnored"})
  public Object invoke(Object stage, Method method, @Nullable Object[] arguments) throws Throwable {
    if (method.getName().equals("equals")) {
      return stage == arguments[0];
    }
    if (method.getName().equals("toCompletableFuture")) {
      return future.copy();
    }
    try {
      Object result = method.invoke(future, arguments);
      return result instanceof CompletableFuture<?> derived ? of(derived) : result;
    } catch (InvocationTargetException wrapper) {
      throw wrapper.getTargetException();
    }
  }
}
