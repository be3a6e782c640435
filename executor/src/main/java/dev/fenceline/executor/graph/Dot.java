package dev.fenceline.executor.graph;

import dev.fenceline.queues.Text;

/** Writes a plan in Graphviz's DOT language. */
final class Dot {
  /** In code points. Graphviz refuses a string of more than 16,384 bytes. */
  private static final int LONGEST_LABEL = 200;

  private Dot() {}

  static String of(Plan plan) {
    StringBuilder dot = new StringBuilder("digraph {\n  label=" + quote(plan.name) + ";\n");
    for (int step = 0; step < plan.size(); step++) {
      dot.append("  n").append(step).append(attributesOf(plan, step)).append(";\n");
    }
    for (int step = 0; step < plan.size(); step++) {
      for (int i = 0; i < plan.dependantCount(step); i++) {
        dot.append("  n")
            .append(step)
            .append(" -> n")
            .append(plan.dependant(step, i))
            .append(";\n");
      }
    }
    return dot.append("}\n").toString();
  }

  private static String attributesOf(Plan plan, int index) {
    Expansion.Step step = plan.steps.get(index);
    Definition.Node node = step.node();
    if (node == null) {
      return " [shape=point]";
    }
    String label = node.name != null ? node.name : "node " + node.index;
    if (step.place().isIncluded()) {
      label = step.place().graph.name + ": " + label;
    }
    if (step.pin() != Definition.UNPINNED) {
      label += " (on hardware queue " + step.pin() + ")";
    }
    return " [shape=" + (step.isCommand() ? "box" : "ellipse") + ", label=" + quote(label) + "]";
  }

  /** In a label, Graphviz gives a meaning to a backslash, and decodes HTML's entities. */
  private static String quote(String text) {
    String shown =
        text.codePointCount(0, text.length()) <= LONGEST_LABEL
            ? text
            : text.substring(0, text.offsetByCodePoints(0, LONGEST_LABEL)) + "...";
    return '"'
        + Text.escape(shown).replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;")
        + '"';
  }
}
