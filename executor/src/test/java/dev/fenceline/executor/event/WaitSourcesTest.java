package dev.fenceline.executor.event;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.queues.SystemParker;
import org.junit.jupiter.api.Test;

class WaitSourcesTest {
  private final WaitSources sources = new WaitSources(0);

  @Test
  void aSourceThatNeverEndsKeepsFewOfThoseThatEndBehindIt() {
    sources.add(CoveredWork.upTo(Line.ofWork("endless", SystemParker.INSTANCE).at(1), 0));

    for (int position = 1; position < 1000; position++) {
      Line brief = Line.ofWork("brief", SystemParker.INSTANCE);
      sources.add(CoveredWork.upTo(brief.at(1), position));
      brief.signal(1);
    }

    assertThat(sources.before(1000)).hasSizeBetween(1, 4);
  }
}
