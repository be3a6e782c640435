package dev.fenceline.device.sed;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An output that was dropped. Behind an executor it is the cause of a {@code
 * CommandFailedException}. It has no stack trace, since the thread that finds it has nothing to do
 * with it.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class SedFault extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** See {@link #kind()}. */
  private final Kind kind;

  /** See {@link #output()}. */
  private final Output output;

  /** See {@link #blocker()}. */
  private final @Nullable Output blocker;

  /** The lane of a sequence error, or the slack of an underflow. */
  private final long detail;

  /** Why an output was dropped. */
  public enum Kind {
    /** It was submitted too late. */
    UNDERFLOW,
    /** The lane chosen for it already had an output of the same cycle or a later one. */
    SEQUENCE_ERROR,
    /** Its channel had another output in the same cycle, and neither could replace the other. */
    COLLISION,
    /** Its channel was still busy with an earlier output. */
    BUSY,
    /** A reset or an abort came before it was due. */
    FLUSHED
  }

  private SedFault(Kind kind, Output output, @Nullable Output blocker, long detail) {
    super(null, null, true, false);
    this.kind = kind;
    this.output = output;
    this.blocker = blocker;
    this.detail = detail;
  }

  static SedFault underflow(Output output, long slack) {
    return new SedFault(Kind.UNDERFLOW, output, null, slack);
  }

  static SedFault sequenceError(Output output, int lane, Output blocker) {
    return new SedFault(Kind.SEQUENCE_ERROR, output, blocker, lane);
  }

  static SedFault of(Kind kind, Output output, @Nullable Output blocker) {
    return new SedFault(kind, output, blocker, 0);
  }

  /** {@return why it was dropped} */
  public Kind kind() {
    return kind;
  }

  /** {@return what was dropped} */
  public Output output() {
    return output;
  }

  /** {@return the name of the output's channel} */
  public String channel() {
    return output.channel();
  }

  /** {@return the output's timestamp, as submitted} */
  public long timestamp() {
    return output.timestamp();
  }

  /**
   * {@return the output that was in the way: for a sequence error the last in the lane, for a
   * collision another of the same cycle, and for a busy channel the one that made it so}
   */
  public Optional<Output> blocker() {
    return Optional.ofNullable(blocker);
  }

  @Override
  public String getMessage() {
    return switch (kind) {
      case UNDERFLOW ->
          "underflow: "
              + output
              + " came with a slack of "
              + detail
              + "; submit it sooner, or stamp it later";
      case SEQUENCE_ERROR ->
          "sequence error: "
              + output
              + " cannot follow "
              + blocker
              + " in lane "
              + detail
              + "; submit in time order, or use more lanes or another arbiter";
      case COLLISION ->
          "collision: "
              + output
              + " is in the same cycle as "
              + blocker
              + "; move one to another cycle";
      case BUSY ->
          "busy: "
              + output
              + " came while the channel was busy with "
              + blocker
              + "; leave more time between them";
      case FLUSHED -> "flushed: " + output + " was not yet due at a reset or an abort";
    };
  }
}
