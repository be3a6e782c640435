package dev.fenceline.stress;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.openjdk.jcstress.JCStress;
import org.openjdk.jcstress.Options;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.collectors.InProcessCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;

/**
 * Runs jcstress, which throws on a forbidden outcome or an error. It only skips a test that it
 * cannot schedule, so this also fails unless every test took samples.
 */
public final class StressRun {
  private StressRun() {}

  public static void main(String[] args) throws Exception {
    Options options = new Options(args);
    if (!options.parse()) {
      throw new IllegalArgumentException("jcstress refused " + List.of(args));
    }
    JCStress stress = new JCStress(options);
    Set<String> expected = stress.getTests();
    stress.run();

    Map<String, Long> samples = samplesIn(options.getResultFile());
    samples.forEach((test, count) -> System.out.println(test + ": " + count + " samples"));
    List<String> missed = expected.stream().filter(t -> samples.getOrDefault(t, 0L) == 0).toList();
    if (expected.isEmpty() || !missed.isEmpty()) {
      throw new IllegalStateException(
          "of %d tests, these did not run (each needs two cores): %s"
              .formatted(expected.size(), missed));
    }
  }

  private static Map<String, Long> samplesIn(String file)
      throws IOException, ClassNotFoundException {
    InProcessCollector results = new InProcessCollector();
    if (Files.exists(Path.of(file))) {
      DiskReadCollector reader = new DiskReadCollector(file, results);
      reader.dump();
      reader.close();
    }
    return results.getTestResults().stream()
        .collect(
            Collectors.toMap(
                TestResult::getName, TestResult::getTotalCount, Long::sum, TreeMap::new));
  }
}
