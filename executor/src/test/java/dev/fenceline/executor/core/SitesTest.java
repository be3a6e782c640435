package dev.fenceline.executor.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fenceline.executor.failure.EnqueueSite;
import org.junit.jupiter.api.Test;

class SitesTest {

  @Test
  void aSiteIsKeptUntilItsOwnSlotIsReused() {
    Sites sites = Sites.of(4, /* records= */ true);
    EnqueueSite ofBatch = new EnqueueSite();
    EnqueueSite ofNext = new EnqueueSite();
    sites.set(0, 4, ofBatch);

    sites.set(4, 1, ofNext);

    assertThat(sites.at(0)).isNull();
    assertThat(sites.at(1)).isSameAs(ofBatch);
    assertThat(sites.at(4)).isSameAs(ofNext);
  }
}
