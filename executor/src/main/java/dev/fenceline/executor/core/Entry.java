package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import dev.fenceline.executor.failure.EnqueueSite;
import dev.fenceline.executor.trace.LatencyLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one call adds to a queue, whole or not at all: some commands, or one directive.
 *
 * @param commands empty for a directive
 * @param directive null for commands
 * @param submission what stands for the one command, if that has a future
 * @param site where the call was made, if the queue records that
 * @param startNanos when it began, if the queue records that
 */
public record Entry<C>(
    List<C> commands,
    @Nullable Directive directive,
    @Nullable Submission<?> submission,
    @Nullable EnqueueSite site,
    long startNanos) {
  public static <C> Entry<C> ofCommand(C command) {
    return ofCommands(List.of(requireNonNull(command, "command is null")));
  }

  static <C> Entry<C> ofCommands(List<C> commands) {
    return new Entry<>(commands, null, null, null, LatencyLog.UNTIMED);
  }

  public static <C> Entry<C> ofDirective(Directive directive) {
    return new Entry<>(List.of(), directive, null, null, LatencyLog.UNTIMED);
  }

  static <C> Entry<C> ofSubmission(C command, Submission<?> submission) {
    return new Entry<>(List.of(command), null, submission, null, LatencyLog.UNTIMED);
  }

  Entry<C> withCommands(List<C> others) {
    return new Entry<>(others, directive, submission, site, startNanos);
  }

  /** What goes into the ring, slot by slot. A directive's slot stays empty. */
  @SuppressWarnings("unchecked") // Whoever reads such a ring looks out for submissions.
  List<C> elements() {
    return submission == null ? commands : (List<C>) List.of(submission);
  }

  Entry<C> withThisSite() {
    return new Entry<>(commands, directive, submission, new EnqueueSite(), startNanos);
  }

  Entry<C> startedAt(long nanos) {
    return directive == null ? new Entry<>(commands, null, submission, site, nanos) : this;
  }

  int slots() {
    return directive == null ? commands.size() : 1;
  }
}
