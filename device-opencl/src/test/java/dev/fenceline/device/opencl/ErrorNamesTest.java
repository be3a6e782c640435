package dev.fenceline.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.lwjgl.opencl.CL10GL;
import org.lwjgl.opencl.CL22;

class ErrorNamesTest {
  @Test
  void everyCodeHasTheNameThatLwjglGivesIt() {
    for (int code = -1; code >= -72; code--) {
      if (code > -20 || code <= -30) {
        assertThat(Stream.of(CL22.class, CL10GL.class).flatMap(type -> Stream.of(type.getFields())))
            .filteredOn(named(ErrorNames.of(code)))
            .singleElement()
            .extracting(ErrorNamesTest::valueOf)
            .isEqualTo(code);
      }
    }
    assertThat(IntStream.of(Integer.MIN_VALUE, -9999, -73, -29, -20, 1).mapToObj(ErrorNames::of))
        .containsOnly("UNKNOWN_ERROR");
  }

  private static Predicate<Field> named(String name) {
    return field -> field.getName().equals(name);
  }

  private static int valueOf(Field field) {
    try {
      return field.getInt(null);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
