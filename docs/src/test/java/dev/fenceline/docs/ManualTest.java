package dev.fenceline.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern SNIPPET = Pattern.compile("(?s)```java\\R(.*?)```");
  private static final Pattern CITED_TEST = Pattern.compile("`([A-Z]\\w+)(?:#(\\w+))?`");
  private static final String WRAPPER =
      """
      import dev.fenceline.device.*;
      import dev.fenceline.device.clock.*;
      import dev.fenceline.device.cluster.*;
      import dev.fenceline.device.host.*;
      import dev.fenceline.device.kit.*;
      import dev.fenceline.device.sed.*;
      import dev.fenceline.executor.*;
      import java.nio.file.*;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.*;
      import java.util.concurrent.atomic.*;
      import java.util.stream.*;
      public class Snippet {
        public static void run() throws Exception {
          %s
        }
      }
      """;

  static List<Named<String>> snippets() throws IOException {
    List<Named<String>> snippets = new ArrayList<>();
    for (Path page : filesEndingIn(".md")) {
      SNIPPET
          .matcher(Files.readString(page))
          .results()
          .forEach(found -> snippets.add(Named.of(page.toString(), found.group(1))));
    }
    return snippets;
  }

  /** Assertions are on, so a snippet's own {@code assert} statements are checked too. */
  @ParameterizedTest
  @MethodSource("snippets")
  void everyJavaSnippetCompilesAndRuns(String snippet, @TempDir Path folder) throws Exception {
    Path source = Files.writeString(folder.resolve("Snippet.java"), WRAPPER.formatted(snippet));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-encoding", "UTF-8", source.toString()))
        .isZero();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader.setDefaultAssertionStatus(true);
      loader.loadClass("Snippet").getMethod("run").invoke(null);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"guarantees.md", "proofs.md"})
  void everyTestThatAPageCitesExists(String page) throws IOException {
    List<Path> sources = filesEndingIn(".java");
    List<MatchResult> cited =
        CITED_TEST.matcher(Files.readString(Path.of(page))).results().toList();
    assertThat(cited).isNotEmpty();
    for (MatchResult citation : cited) {
      Optional<Path> file =
          sources.stream().filter(path -> path.endsWith(citation.group(1) + ".java")).findAny();
      assertThat(file).as(citation.group()).isPresent();
      if (citation.group(2) != null) {
        assertThat(Files.readString(file.get()).contains("void " + citation.group(2) + "("))
            .as(citation.group())
            .isTrue();
      }
    }
  }

  private static List<Path> filesEndingIn(String suffix) throws IOException {
    try (Stream<Path> files = Files.walk(ROOT)) {
      return files.filter(path -> path.toString().endsWith(suffix)).sorted().toList();
    }
  }
}
