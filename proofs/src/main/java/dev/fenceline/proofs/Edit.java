package dev.fenceline.proofs;

import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One change to a shipped source file. White space need not match.
 *
 * @param className the simple name of the file's class
 * @param shipped text that occurs exactly once there
 * @param broken what takes its place
 */
public record Edit(String className, String shipped, String broken) {
  private static final Pattern TOKEN = Pattern.compile("\\w+|\\S");

  /** Exchanges two statements that follow each other. */
  static Edit swap(String className, String first, String second) {
    return new Edit(className, first + " " + second, second + " " + first);
  }

  String applyTo(String source) {
    String pattern =
        TOKEN
            .matcher(shipped)
            .results()
            .map(token -> Pattern.quote(token.group()))
            .collect(Collectors.joining("\\s*"));
    String[] around = source.split(pattern, -1);
    if (around.length != 2) {
      throw new IllegalStateException(
          "%s has \"%s\" %d times, not once: bring its twin up to date"
              .formatted(className, shipped, around.length - 1));
    }
    return around[0] + broken + around[1];
  }
}
