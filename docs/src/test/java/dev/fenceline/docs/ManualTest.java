package dev.fenceline.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThatCode;

import dev.fenceline.device.opencl.OpenClDevice;
import dev.fenceline.executor.ExecutorBuilder;
import dev.fenceline.executor.QueueBuilder;
import dev.fenceline.executor.keyed.KeyedExecutorBuilder;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern SNIPPET = Pattern.compile("(?s)```java\\R(.*?)```");
  private static final Pattern CITED_TEST = Pattern.compile("`([A-Z]\\w+)(?:#(\\w+))?`");
  private static final Pattern LINK = Pattern.compile("]\\((?!https:)([^)#]*)(?:#([^)]*))?\\)");
  private static final Pattern KIT_TEST = Pattern.compile("class (\\w+) extends DeviceConformance");

  private static final String IMPORTS =
      """
      import dev.fenceline.agrona.*;
      import dev.fenceline.device.*;
      import dev.fenceline.device.clock.*;
      import dev.fenceline.device.cluster.*;
      import dev.fenceline.device.host.*;
      import dev.fenceline.device.kit.*;
      import dev.fenceline.device.opencl.*;
      import dev.fenceline.device.sed.*;
      import dev.fenceline.executor.*;
      import dev.fenceline.executor.graph.*;
      import dev.fenceline.executor.keyed.*;
      import dev.fenceline.executor.memory.*;
      import dev.fenceline.executor.scope.*;
      import io.micrometer.context.*;
      import java.nio.*;
      import java.nio.file.*;
      import java.time.*;
      import java.util.*;
      import java.util.concurrent.*;
      import java.util.concurrent.atomic.*;
      import java.util.stream.*;
      import org.agrona.concurrent.AgentRunner;
      import org.agrona.concurrent.BackoffIdleStrategy;
      import org.lwjgl.*;
      import org.lwjgl.opencl.*;
      """;

  private static final String WRAPPER =
      """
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
    Matcher kitTest = KIT_TEST.matcher(snippet);
    boolean isKitTest = kitTest.find();
    Path source =
        Files.writeString(
            folder.resolve("Snippet.java"),
            IMPORTS + (isKitTest ? snippet : WRAPPER.formatted(snippet)));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-encoding", "UTF-8", source.toString()))
        .isZero();
    if (snippet.contains("OpenClDevice")) {
      assumeThatCode(OpenClDevice::list).doesNotThrowAnyException();
    }
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader.setDefaultAssertionStatus(true);
      if (isKitTest) {
        requirePasses(loader.loadClass(kitTest.group(1)));
      } else {
        loader.loadClass("Snippet").getMethod("run").invoke(null);
      }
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
        assertThat(Files.readString(file.get()))
            .as(citation.group())
            .containsAnyOf("void " + citation.group(2) + "(", "Twin " + citation.group(2) + " =");
      }
    }
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    for (Path page : filesEndingIn(".md")) {
      for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        assertThat(target).as("%s in %s", link.group(), page).exists();
        if (link.group(2) != null) {
          assertThat(anchorsOf(target)).as("%s in %s", link.group(), page).contains(link.group(2));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(classes = {ExecutorBuilder.class, QueueBuilder.class, KeyedExecutorBuilder.class})
  void everyOptionIsOnTheTuningPage(Class<?> builder) throws IOException {
    List<String> options =
        Stream.of(builder.getMethods())
            .filter(method -> method.getReturnType() == builder)
            .map(method -> "`" + method.getName() + "`")
            .toList();

    assertThat(Files.readString(Path.of("tuning.md"))).contains(options);
  }

  private static List<String> anchorsOf(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            heading ->
                heading
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\w -]", "")
                    .strip()
                    .replace(' ', '-'))
        .toList();
  }

  private static void requirePasses(Class<?> test) {
    Events events =
        EngineTestKit.engine("junit-jupiter")
            .selectors(DiscoverySelectors.selectClass(test))
            .execute()
            .testEvents();
    assertThat(events.failed().list()).isEmpty();
    assertThat(events.succeeded().count()).isPositive();
  }

  private static List<Path> filesEndingIn(String suffix) throws IOException {
    try (Stream<Path> files = Files.walk(ROOT)) {
      return files
          .filter(path -> path.toString().endsWith(suffix))
          .filter(path -> !path.startsWith(ROOT.resolve("target")))
          .sorted()
          .toList();
    }
  }
}
