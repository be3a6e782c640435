package dev.fenceline.proofs;

import java.util.HashSet;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One change to a shipped source file. White space need not match. A word that starts with {@code
 * $} stands for a local variable or a parameter of any name, so renaming one breaks no edit.
 *
 * @param className the simple name of the file's class
 * @param shipped text that occurs exactly once there
 * @param broken what takes its place
 */
public record Edit(String className, String shipped, String broken) {
  private static final Pattern TOKEN = Pattern.compile("\\$?\\w+|\\S");
  private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)");

  /** Exchanges two statements that follow each other. */
  static Edit swap(String className, String first, String second) {
    return new Edit(className, first + " " + second, second + " " + first);
  }

  String applyTo(String source) {
    Matcher matcher = pattern().matcher(source);
    long count = matcher.results().count();
    if (count != 1) {
      throw new IllegalStateException(
          "%s has \"%s\" %d times, not once: bring its twin up to date"
              .formatted(className, shipped, count));
    }
    return matcher.replaceFirst(VARIABLE.matcher(broken).replaceAll("\\${$1}"));
  }

  private Pattern pattern() {
    Set<String> variables = new HashSet<>();
    StringJoiner pattern = new StringJoiner("\\s*");
    for (Matcher tokens = TOKEN.matcher(shipped); tokens.find(); ) {
      String token = tokens.group();
      if (!token.startsWith("$")) {
        pattern.add(Pattern.quote(token));
      } else if (variables.add(token)) {
        pattern.add("\\b(?<" + token.substring(1) + ">\\w+)\\b");
      } else {
        pattern.add("\\k<" + token.substring(1) + ">");
      }
    }
    return Pattern.compile(pattern.toString());
  }
}
