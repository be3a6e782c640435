package dev.fenceline.device.sed;

import static dev.fenceline.device.sed.Output.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The tests that need GTKWave's tools are skipped without them, unless -Dgtkwave.required is set.
 */
class VcdTest {
  private static final List<String> NAMES =
      List.of(
          "a b",
          "a$0020b",
          "x $end\n$var",
          "$end",
          "_$_$0024end",
          "7",
          "_7",
          "é.[3:0]",
          "a",
          "a$address",
          "\ud800");

  @TempDir Path folder;

  @Test
  void aDumpHasDataAddressesAndAMarkForEachFault() throws IOException {
    List<Output> outputs =
        List.of(on("a", 9), new Output("b", 16, 2, 5), on("b", 24), on("a", 32), on("a", 33));

    assertThat(dump(SedConfig.of("a", "b"), outputs))
        .isEqualTo(
            """
            $version Fenceline $end
            $timescale 1ns $end
            $scope module sed $end
            $var wire 1 v0 a $end
            $var wire 2 v1 a$collision $end
            $var wire 3 v2 b $end
            $var wire 2 v3 b$address $end
            $upscope $end
            $enddefinitions $end
            #0
            $dumpvars
            0v0
            b0 v1
            b0 v2
            b0 v3
            $end
            #9
            1v0
            #16
            b101 v2
            b10 v3
            #24
            b1 v2
            b0 v3
            #32
            b1 v1
            #33
            b10 v1
            #41
            """);
  }

  @Test
  void namesBecomeDistinctPlainIdentifiers() {
    assertThat(NAMES.stream().map(Vcd::escape))
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("[A-Za-z_][\\w$]*"))
        .noneMatch(name -> name.contains("$end"));
    assertThat(Vcd.escape("ttl_4")).isEqualTo("ttl_4");
  }

  @ParameterizedTest
  @CsvSource({"vcd2fst, fst2vcd", "vcd2vzt, vzt2vcd", "vcd2lxt2, lxt2vcd"})
  void gtkwaveReadsEveryEdgeAndMarkOfLongPulse(String pack, String unpack) throws Exception {
    Map<String, List<String>> read =
        throughGtkwave(pack, unpack, dump(Programs.TTL, Programs.longPulse()));

    assertThat(read.get("ttl4")).containsExactly("0=0", "125000=1", "225000=0");
    assertThat(read.get("ttl5")).filteredOn(change -> change.endsWith("=1")).hasSize(16);
    assertThat(read.get("ttl6")).hasSize(41);
    assertThat(read.get("ttl5$sequence_error"))
        .containsExactly("0=0", "195000=1", "205000=2", "215000=3", "225000=4");
  }

  @Test
  void gtkwaveReadsAwkwardNamesAndWideData() throws Exception {
    List<Output> outputs =
        IntStream.range(0, NAMES.size())
            .mapToObj(i -> new Output(NAMES.get(i), 8L + 8L * i, 0, -1))
            .toList();

    Map<String, List<String>> read =
        throughGtkwave(
            "vcd2fst", "fst2vcd", dump(SedConfig.of(NAMES.toArray(String[]::new)), outputs));

    assertThat(read).hasSameSizeAs(NAMES);
    for (Output output : outputs) {
      assertThat(read.get(Vcd.escape(output.channel()))).endsWith(output.timestamp() + "=-1");
    }
  }

  private static String dump(SedConfig config, List<Output> outputs) throws IOException {
    StringBuilder text = new StringBuilder();
    Rehearsal.of(config, outputs).run().writeVcd(text);
    return text.toString();
  }

  /**
   * Converts to one of GTKWave's own formats and back. Returns each variable's changes, as
   * time=value.
   */
  private Map<String, List<String>> throughGtkwave(String pack, String unpack, String dump)
      throws Exception {
    Files.writeString(folder.resolve("in.vcd"), dump);
    run(pack, "in.vcd", "packed");

    Map<String, List<String>> byName = new HashMap<>();
    Map<String, List<String>> byCode = new HashMap<>();
    String time = null;
    for (String line : run(unpack, "packed")) {
      String[] words = line.split(" ", -1);
      if (line.isEmpty()) {
        continue;
      }
      if (line.startsWith("$var")) {
        byName.put(words[4], byCode.computeIfAbsent(words[3], code -> new ArrayList<>()));
      } else if (line.startsWith("#")) {
        time = line.substring(1);
      } else if (time != null && line.startsWith("b")) {
        byCode.get(words[1]).add(time + "=" + Long.parseUnsignedLong(words[0].substring(1), 2));
      } else if (time != null && !line.startsWith("$")) {
        byCode.get(line.substring(1)).add(time + "=" + line.charAt(0));
      }
    }
    return byName;
  }

  private List<String> run(String... command) throws Exception {
    Path output = folder.resolve("output");
    Process process;
    try {
      process =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .redirectOutput(output.toFile())
              .start();
    } catch (IOException missing) {
      assumeTrue(Boolean.getBoolean("gtkwave.required"), "no " + command[0] + ": install gtkwave");
      throw missing;
    }
    assertThat(process.waitFor()).as(Files.readString(output)).isZero();
    return Files.readAllLines(output);
  }
}
