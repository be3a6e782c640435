package dev.fenceline.proofs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a main class in a JVM of its own, with a folder in front of this one's class path. */
public final class ChildJvm {
  static final String CLASS_PATH = requireNonNull(System.getProperty("java.class.path"));

  private final Path folder;
  private final List<String> command = new ArrayList<>();

  /** The folder is also the working directory, and holds the output. */
  public ChildJvm(Path folder) {
    this.folder = folder.toAbsolutePath();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-ea", "-cp", this.folder + File.pathSeparator + CLASS_PATH));
  }

  /** Starts the JVM through another program, such as {@code taskset}. */
  public ChildJvm under(String... launcher) {
    command.addAll(0, List.of(launcher));
    return this;
  }

  public ChildJvm withOptions(String... options) {
    command.addAll(List.of(options));
    return this;
  }

  /** An interrupt, which is how a test's timeout arrives, kills the JVM and all that it started. */
  public Result run(Class<?> main, String... arguments) throws IOException, InterruptedException {
    List<String> line = new ArrayList<>(command);
    line.add(main.getName());
    line.addAll(List.of(arguments));
    Path output = folder.resolve("output.txt");
    Process process =
        new ProcessBuilder(line)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      return new Result(process.waitFor() == 0, new String(Files.readAllBytes(output), UTF_8));
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  /** Whether the JVM exited with 0, and all that it printed. */
  public record Result(boolean passed, String output) {}
}
