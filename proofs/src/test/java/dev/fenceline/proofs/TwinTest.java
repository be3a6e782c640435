package dev.fenceline.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TwinTest {
  @TempDir Path folder;

  static List<Object> twins() throws IllegalAccessException {
    List<Object> twins = new ArrayList<>();
    for (Field field : Twins.class.getFields()) {
      twins.add(field.get(null));
    }
    return twins;
  }

  /** Some twins run only in the stress profile, and must not go stale between its runs. */
  @ParameterizedTest
  @MethodSource("twins")
  void everyTwinFitsTheShippedSourceWhateverItsLocalVariablesAreCalled(Twin twin)
      throws IOException {
    twin.compileInto(folder, LocalRenamer::renameAll);

    for (Edit edit : twin.edits()) {
      assertThat(folder).isDirectoryRecursivelyContaining("glob:**/" + edit.className() + ".class");
    }
  }

  @Test
  void anEditThatNoLongerFitsIsAnError() {
    Twin stale = new Twin("stale", new Edit("Token", "no such text", ""));

    assertThatIllegalStateException()
        .isThrownBy(() -> stale.compileInto(folder))
        .withMessageContainingAll("Token", "no such text", "0 times");
  }

  @Test
  void soIsOneThatNamesALocalVariableWhichHasBeenRenamed() throws IOException {
    Twin brittle = new Twin("brittle", new Edit("Seal", "return seen;", "return 0;"));
    brittle.compileInto(folder);

    assertThatIllegalStateException()
        .isThrownBy(() -> brittle.compileInto(folder, LocalRenamer::renameAll))
        .withMessageContaining("0 times");
  }
}
