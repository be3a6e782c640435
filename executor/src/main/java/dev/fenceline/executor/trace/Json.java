package dev.fenceline.executor.trace;

import java.math.BigDecimal;
import java.util.HexFormat;

/** Just enough JSON for trace events. It is pure ASCII, and safe inside an HTML script element. */
final class Json {
  private Json() {}

  /** Names and values in turn. */
  static Fragment object(Object... members) {
    StringBuilder text = new StringBuilder("{");
    for (int i = 0; i < members.length; i += 2) {
      quote(members[i].toString(), text.append(i == 0 ? "" : ",")).append(':');
      Object value = members[i + 1];
      if (value instanceof Fragment || value instanceof Number) {
        text.append(value);
      } else {
        quote(value.toString(), text);
      }
    }
    return new Fragment(text.append('}').toString());
  }

  /** Trace events count in microseconds. */
  static Fragment micros(long nanos) {
    return new Fragment(BigDecimal.valueOf(nanos, 3).toPlainString());
  }

  private static StringBuilder quote(String raw, StringBuilder text) {
    text.append('"');
    for (int i = 0; i < raw.length(); i++) {
      char c = raw.charAt(i);
      if (c < ' ' || c > '~' || "\"\\<>&".indexOf(c) >= 0) {
        text.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        text.append(c);
      }
    }
    return text.append('"');
  }

  /** Text that is JSON already. */
  record Fragment(String text) {
    @Override
    public String toString() {
      return text;
    }
  }
}
