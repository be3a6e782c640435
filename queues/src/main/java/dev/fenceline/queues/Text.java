package dev.fenceline.queues;

import java.util.List;
import java.util.stream.Collectors;

/** Puts users' text into messages. */
public final class Text {
  private Text() {}

  /** Names a thread, also a virtual one, which by default has no name. */
  public static String of(Thread thread) {
    return quote(thread.getName().isEmpty() ? thread.toString() : thread.getName());
  }

  /** Lists the first few items, and counts the rest. */
  public static String list(List<?> items, int most) {
    String named =
        items.stream().limit(most).map(String::valueOf).collect(Collectors.joining("; "));
    return items.size() > most ? named + "; and " + (items.size() - most) + " more" : named;
  }

  public static String quote(String name) {
    return "'" + escape(name) + "'";
  }

  /** Escapes whatever could break a log line or steer a terminal. */
  public static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    text.codePoints()
        .forEach(
            c -> {
              switch (Character.getType(c)) {
                case Character.CONTROL,
                    Character.FORMAT,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR ->
                    escaped.append("\\u%04x".formatted(c));
                default -> escaped.appendCodePoint(c);
              }
            });
    return escaped.toString();
  }
}
