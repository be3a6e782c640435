package dev.fenceline.examples.picture;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** Just enough SVG for the manual's pictures, with a background that suits a dark page too. */
public final class Svg {
  public static final int WIDTH = 880;
  public static final int LEFT = 70;
  public static final int RIGHT = 860;
  public static final String INK = "#24292f";
  public static final String BLUE = "#0969da";
  public static final String RED = "#cf222e";
  public static final String GREY = "#d0d7de";

  private final StringBuilder body = new StringBuilder();

  /** The anchor is start, middle or end. */
  public void text(double x, double y, String anchor, String colour, String text) {
    body.append(
        "<text x=\"%s\" y=\"%s\" text-anchor=\"%s\" fill=\"%s\">%s</text>\n"
            .formatted(number(x), number(y), anchor, colour, escape(text)));
  }

  /** A line through points, given as x, y, x, y and so on. */
  public void line(String colour, double... coordinates) {
    String points =
        Arrays.stream(coordinates).mapToObj(Svg::number).collect(Collectors.joining(" "));
    body.append(
        "<polyline points=\"%s\" fill=\"none\" stroke=\"%s\"/>\n".formatted(points, colour));
  }

  public void box(double x, double y, double width, double height, String colour) {
    body.append(
        "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" fill=\"%s\" stroke=\"white\"/>\n"
            .formatted(number(x), number(y), number(width), number(height), colour));
  }

  public void cross(double x, double y) {
    line(RED, x - 4, y - 4, x + 4, y + 4);
    line(RED, x - 4, y + 4, x + 4, y - 4);
  }

  public String finish(int height, String title) {
    return """
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13">
        <title>%s</title>
        <rect width="100%%" height="100%%" fill="white"/>
        %s</svg>
        """
        .formatted(WIDTH, height, escape(title), body);
  }

  private static String number(double value) {
    return String.format(Locale.ROOT, "%.1f", value);
  }

  /** XML has no way to write most control characters. */
  private static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replaceAll("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF]", "\uFFFD");
  }
}
