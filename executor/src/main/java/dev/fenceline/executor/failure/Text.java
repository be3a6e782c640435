package dev.fenceline.executor.failure;

/** Puts users' text into messages. */
public final class Text {
  private Text() {}

  /** Quotes a name, escaping whatever could break a log line or steer a terminal. */
  public static String quote(String name) {
    StringBuilder quoted = new StringBuilder("'");
    name.codePoints()
        .forEach(
            c -> {
              switch (Character.getType(c)) {
                case Character.CONTROL,
                    Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR ->
                    quoted.append("\\u%04x".formatted(c));
                default -> quoted.appendCodePoint(c);
              }
            });
    return quoted.append('\'').toString();
  }
}
