package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.failure.EnqueueSite;
import dev.fenceline.executor.failure.Failure;
import dev.fenceline.executor.trace.LatencyLog;
import dev.fenceline.queues.MemoryReserve;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one call adds to a queue, whole or not at all: some commands, or one directive. Only the
 * calling thread writes it. The dispatcher of a shared queue reads it, behind the slot's store.
 */
public final class Entry<C> {
  /** Null for commands. */
  final @Nullable Directive directive;

  /** What stands for the one command, if that has a future. */
  final @Nullable Submission<?> submission;

  /** Empty for a directive. */
  List<C> commands;

  /** Where the call was made, if the queue records that. */
  @Nullable EnqueueSite site;

  /** When the call began, if the queue records that. */
  long startNanos = LatencyLog.UNTIMED;

  /**
   * Whether the queue has taken it. The call may still run out of memory, and must then leave what
   * the entry holds to the queue. Only the calling thread reads this.
   */
  boolean isAccepted;

  /** The queue's failure, if the call is throwing that. Only the calling thread reads this. */
  @Nullable Failure refusedFor;

  private Entry(
      List<C> commands, @Nullable Directive directive, @Nullable Submission<?> submission) {
    this.commands = commands;
    this.directive = directive;
    this.submission = submission;
  }

  public static <C> Entry<C> ofCommand(C command) {
    return ofCommands(List.of(requireNonNull(command, "command is null")));
  }

  static <C> Entry<C> ofCommands(List<C> commands) {
    return new Entry<>(commands, null, null);
  }

  /** If this throws, the directive has released what it holds. */
  public static <C> Entry<C> ofDirective(Directive directive) {
    try {
      return new Entry<>(List.of(), directive, null);
    } catch (OutOfMemoryError full) {
      release(directive, full, null);
      throw full;
    }
  }

  static <C> Entry<C> ofSubmission(C command, Submission<?> submission) {
    return new Entry<>(List.of(command), null, submission);
  }

  /** What goes into the ring, slot by slot. A directive's slot stays empty. */
  @SuppressWarnings("unchecked") // Whoever reads such a ring looks out for submissions.
  List<C> elements() {
    return submission == null ? commands : (List<C>) List.of(submission);
  }

  int slots() {
    return directive == null ? commands.size() : 1;
  }

  /** The call is throwing. Unless the queue has the directive, that releases what it holds. */
  void onThrown(Throwable thrown) {
    if (directive != null && !isAccepted) {
      release(directive, thrown, refusedFor);
    }
  }

  private static void release(Directive directive, Throwable thrown, @Nullable Failure stop) {
    MemoryReserve.FOR_CARRYING_ON.releaseFor(thrown);
    if (thrown instanceof RuntimeException refusal) {
      directive.onRefused(refusal, stop);
    } else {
      directive.onNoRoom();
    }
  }
}
