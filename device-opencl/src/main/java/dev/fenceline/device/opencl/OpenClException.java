package dev.fenceline.device.opencl;

import dev.fenceline.queues.Text;
import org.jspecify.annotations.Nullable;

/**
 * An error from an OpenCL driver, or the lack of one. Its message begins with the error's name.
 *
 * <p>Any thread may call any method, and none blocks.
 */
public final class OpenClException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** See {@link #code()}. */
  private final int code;

  private OpenClException(int code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  /**
   * Throws unless a code is {@code CL_SUCCESS}, for a user's own calls.
   *
   * @param code what an OpenCL function returned
   * @param function the name of the call that returned it
   * @throws OpenClException for any other code
   */
  public static void check(int code, String function) {
    if (code != 0) {
      throw of(code, "from " + Text.escape(function), null);
    }
  }

  static OpenClException of(int code, String detail, @Nullable Throwable cause) {
    return new OpenClException(code, ErrorNames.of(code) + " (" + code + ") " + detail, cause);
  }

  /** {@return the error code, or a command's negative execution status} */
  public int code() {
    return code;
  }

  /**
   * {@return the code's name, such as {@code CL_OUT_OF_RESOURCES}, or {@code UNKNOWN_ERROR} for a
   * vendor's own code}
   */
  public String codeName() {
    return ErrorNames.of(code);
  }

  /** Returns the same error, with more text in its message. */
  OpenClException followedBy(String more) {
    OpenClException fuller = new OpenClException(code, getMessage() + more, getCause());
    fuller.setStackTrace(getStackTrace());
    return fuller;
  }
}
