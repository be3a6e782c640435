package dev.fenceline.executor.graph;

import static java.util.Objects.requireNonNull;

import dev.fenceline.device.Custodian;
import dev.fenceline.executor.core.DecoratedTask;
import dev.fenceline.executor.core.QueueSettings.Mode;
import dev.fenceline.executor.core.QueueState;
import dev.fenceline.executor.trace.Track;
import java.util.AbstractList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one launch runs for each step. It is made on the launching thread, which is therefore the
 * only one to call a binding, a decorator, a label or a custodian's {@code hold}.
 */
final class Binding<C> {
  private final Plan plan;

  /** For each step its command or its callback's task, and null for a join. */
  private final @Nullable Object[] work;

  /** For each command, what a trace calls it. Empty unless there is a trace. */
  private final @Nullable Object[] labels;

  Binding(Plan plan, QueueState<C> queue, @Nullable Object argument) {
    this.plan = plan;
    boolean decorates = queue.settings.is(Mode.DECORATES_COMMANDS);
    boolean isFixed = plan.bindings.length + plan.callbacks.length == 0 && !decorates;
    this.work = isFixed ? plan.fixedCommands : plan.fixedCommands.clone();
    this.labels = new Object[queue.meter.track == null ? 0 : plan.size()];
    @Nullable Object[] arguments = argumentsFrom(argument);
    for (int step : plan.bindings) {
      work[step] = bind(step, arguments[plan.steps.get(step).place().argument]);
    }
    for (int step : plan.callbacks) {
      Object own = arguments[plan.steps.get(step).place().argument];
      work[step] = queue.futures.decorate(taskOf(plan.contentOf(step), own));
    }
    for (int i = 0; labels.length > 0 && i < plan.commands.length; i++) {
      int step = plan.commands[i];
      String name = requireNonNull(plan.steps.get(step).node()).name;
      labels[step] = name != null ? name : Track.labelOf(commandAt(step));
    }
    for (int i = 0; decorates && i < plan.commands.length; i++) {
      int step = plan.commands[i];
      work[step] = new DecoratedTask(taskAt(step), requireNonNull(queue.futures.decorator));
    }
  }

  @SuppressWarnings("unchecked") // The builder took only such commands.
  C commandAt(int step) {
    return (C) requireNonNull(work[step]);
  }

  Runnable taskAt(int step) {
    return (Runnable) requireNonNull(work[step]);
  }

  Object labelAt(int step) {
    return requireNonNull(labels[step]);
  }

  /** A view of the commands of some steps. */
  List<C> commandsAt(int[] steps) {
    return new AbstractList<>() {
      @Override
      public C get(int index) {
        return commandAt(steps[index]);
      }

      @Override
      public int size() {
        return steps.length;
      }
    };
  }

  /** Holds all its commands, or else throws and holds none. */
  void holdAll(Custodian<C> custodian) {
    int held = 0;
    try {
      for (; held < plan.commands.length; held++) {
        custodian.hold(commandAt(plan.commands[held]));
      }
    } catch (RuntimeException | Error refusal) {
      for (int i = 0; i < held; i++) { // It must not allocate.
        custodian.drop(commandAt(plan.commands[i]));
      }
      throw refusal;
    }
  }

  private @Nullable Object[] argumentsFrom(@Nullable Object own) {
    @Nullable Object[] arguments = new Object[1 + plan.derivations.size()];
    arguments[0] = own;
    for (int i = 1; i < arguments.length; i++) {
      Expansion.Derivation derivation = plan.derivations.get(i - 1);
      arguments[i] = apply(derivation.function(), arguments[derivation.from()]);
    }
    return arguments;
  }

  private Object bind(int step, @Nullable Object argument) {
    Object command = apply(plan.contentOf(step), argument);
    if (command == null) {
      throw new NullPointerException(
          "the binding of %s returned null: return a command"
              .formatted(plan.steps.get(step).describe()));
    }
    return command;
  }

  @SuppressWarnings("unchecked") // The builder took only functions of the argument's type.
  private static @Nullable Object apply(Object function, @Nullable Object argument) {
    return ((Function<@Nullable Object, @Nullable Object>) function).apply(argument);
  }

  @SuppressWarnings("unchecked") // The same holds for its consumers.
  private static Runnable taskOf(Object consumer, @Nullable Object argument) {
    return () -> ((Consumer<@Nullable Object>) consumer).accept(argument);
  }
}
