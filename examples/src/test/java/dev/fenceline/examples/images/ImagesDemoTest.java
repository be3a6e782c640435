package dev.fenceline.examples.images;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ImagesDemoTest {
  @Test
  void oneBufferServesEveryImageAndNoImageSeesAnothersPixels() throws InterruptedException {
    ImagesDemo.Result result = ImagesDemo.measureByGraph(100);

    assertThat(result.contrasts())
        .isEqualTo(ImagesDemo.measureInALoop(100))
        .doesNotHaveDuplicates();
    assertThat(result.allocations()).isEqualTo(1);
  }
}
