package dev.fenceline.proofs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/**
 * A shipped class with one fault put in. It is made from today's source, so it cannot drift from
 * the real class, and the very test that passes the real class must catch it.
 */
public record Twin(String name, List<Edit> edits) {
  private static final List<String> SHIPPED_MODULES = List.of("queues", "device-model", "executor");

  public Twin(String name, Edit... edits) {
    this(name, List.of(edits));
  }

  /**
   * Compiles the twin into an empty folder. Returns a JVM that loads it in place of the original.
   */
  public ChildJvm compileInto(Path folder) throws IOException {
    return compileInto(folder, UnaryOperator.identity());
  }

  /** The same, from shipped sources that have first been through a refactoring. */
  ChildJvm compileInto(Path folder, UnaryOperator<String> refactoring) throws IOException {
    Map<String, String> sources = new TreeMap<>();
    for (Edit edit : edits) {
      String source = sources.get(edit.className());
      sources.put(
          edit.className(),
          edit.applyTo(source != null ? source : refactoring.apply(read(edit.className()))));
    }
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none",
                "-encoding",
                "UTF-8",
                "-d",
                folder.toString(),
                "-cp",
                ChildJvm.CLASS_PATH));
    for (Map.Entry<String, String> source : sources.entrySet()) {
      Path file = folder.resolve(source.getKey() + ".java");
      arguments.add(Files.writeString(file, source.getValue()).toString());
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    if (ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, arguments.toArray(String[]::new))
        != 0) {
      throw new IllegalStateException(name + " does not compile:\n" + errors.toString(UTF_8));
    }
    return new ChildJvm(folder);
  }

  @Override
  public String toString() {
    return name;
  }

  /** Maven runs a module's tests in that module's folder. */
  private static String read(String className) throws IOException {
    for (String module : SHIPPED_MODULES) {
      try (Stream<Path> files = Files.walk(Path.of("..", module, "src", "main"))) {
        Optional<Path> file = files.filter(path -> path.endsWith(className + ".java")).findAny();
        if (file.isPresent()) {
          return Files.readString(file.get());
        }
      }
    }
    throw new IllegalStateException(className + " is in none of " + SHIPPED_MODULES);
  }
}
