package dev.fenceline.device.sed;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;

/** Outcomes as a value change dump, the waveform format of IEEE 1364. */
final class Vcd {
  private static final String ADDRESS = "$address";

  /** For each channel, its variables by suffix. Its data has the empty one, and so comes first. */
  private final Map<String, Map<String, Variable>> channels = new LinkedHashMap<>();

  private final List<Change> changes = new ArrayList<>();

  Vcd(SedConfig config, List<Output> fired, List<SedFault> faults) {
    for (Channel channel : config.channels()) {
      channels.put(channel.name(), new TreeMap<>(Map.of("", new Variable())));
    }
    for (Output output : fired) {
      add(config, output, "", last -> output.data());
      if (output.address() != 0 || variablesOf(output).containsKey(ADDRESS)) {
        add(config, output, ADDRESS, last -> output.address());
      }
    }
    // A running count, since not all of GTKWave's converters keep a variable of type event.
    for (SedFault fault :
        faults.stream().sorted(Comparator.comparingLong(SedFault::timestamp)).toList()) {
      add(
          config,
          fault.output(),
          "$" + fault.kind().name().toLowerCase(Locale.ROOT),
          count -> count + 1);
    }
    changes.sort(Comparator.comparingLong(Change::time));
  }

  void writeTo(Appendable out) throws IOException {
    out.append("$version Fenceline $end\n$timescale 1ns $end\n$scope module sed $end\n");
    List<Variable> all = declare(out);
    out.append("$upscope $end\n$enddefinitions $end\n#0\n$dumpvars\n");
    for (Variable variable : all) {
      out.append(variable.assign(0));
    }
    out.append("$end\n");
    long time = 0;
    for (Change change : changes) {
      out.append(change.time == time ? "" : "#" + change.time + "\n");
      out.append(change.variable.assign(change.value));
      time = change.time;
    }
    // Without this, a viewer would hide the last edge.
    out.append("#" + (time + Time.UNITS_PER_CYCLE) + "\n");
  }

  /**
   * Makes a plain identifier of any name, and different ones of different names. Whatever is not a
   * letter, a digit or an underscore becomes $ and four upper-case hexadecimal digits, so a name
   * can neither end its declaration nor pass for a suffix.
   */
  static String escape(String name) {
    String escaped =
        name.chars()
            .mapToObj(c -> isPlain(c) ? Character.toString(c) : "$%04X".formatted(c))
            .collect(Collectors.joining());
    char first = escaped.charAt(0);
    return first == '$' || Character.isDigit(first) ? "_$_" + escaped : escaped;
  }

  private static boolean isPlain(int c) {
    return c < 128 && (Character.isLetterOrDigit(c) || c == '_');
  }

  private List<Variable> declare(Appendable out) throws IOException {
    List<Variable> all = new ArrayList<>();
    for (Map.Entry<String, Map<String, Variable>> channel : channels.entrySet()) {
      for (Map.Entry<String, Variable> suffixed : channel.getValue().entrySet()) {
        Variable variable = suffixed.getValue();
        variable.code = "v" + all.size();
        all.add(variable);
        String name = escape(channel.getKey()) + suffixed.getKey();
        out.append("$var wire " + variable.width + " " + variable.code + " " + name + " $end\n");
      }
    }
    return all;
  }

  /** A negative compensation can put an output before 0, which the format cannot show. */
  private void add(SedConfig config, Output output, String suffix, LongUnaryOperator fromLast) {
    long time = Math.max(0, config.timeOf(output));
    Variable variable = variablesOf(output).computeIfAbsent(suffix, unused -> new Variable());
    long value = fromLast.applyAsLong(variable.last);
    variable.last = value;
    variable.width = Math.max(variable.width, Long.SIZE - Long.numberOfLeadingZeros(value));
    changes.add(new Change(time, variable, value));
  }

  private Map<String, Variable> variablesOf(Output output) {
    return channels.computeIfAbsent(output.channel(), unknown -> new TreeMap<>());
  }

  private record Change(long time, Variable variable, long value) {}

  private static final class Variable {
    long last;
    int width = 1;
    String code = "";

    String assign(long value) {
      return (width == 1 ? Long.toString(value) : "b" + Long.toBinaryString(value) + " ")
          + code
          + "\n";
    }
  }
}
