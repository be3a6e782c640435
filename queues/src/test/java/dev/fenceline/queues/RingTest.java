package dev.fenceline.queues;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RingTest {
  @Test
  void aReaderGetsWhatWasAppendedAcrossLapsAndEmptiesTheSlots() {
    SlotRing<Long> ring = new SlotRing<>(3);
    SlotWriter<Long> writer = new SlotWriter<>(ring, 0);
    SlotReader<Long> reader = new SlotReader<>();
    for (long start = 0; start < 30; start += 3) {
      writer.setLimit(start + 3);
      while (writer.hasRoom()) {
        writer.append(writer.tail());
      }
      reader.open(ring, start);
      reader.setLimit(writer.tail());
      List<Long> read = new ArrayList<>();
      while (reader.hasNext()) {
        read.add(reader.next());
      }
      assertThat(read).containsExactly(start, start + 1, start + 2);
      assertThat(ring.take(start)).isNull();
    }
  }

  @Test
  void aPermitServesOneThreadUntilRevoked() {
    SlotWriter<String> writer = new SlotWriter<>(new SlotRing<>(4), 0);
    writer.setLimit(4);
    writer.grantPermit();
    assertThat(writer.mayAppend()).isTrue();
    assertThat(
            CompletableFuture.supplyAsync(writer::mayAppend, task -> new Thread(task).start())
                .join())
        .isFalse();
    assertThat(writer.append("x")).isTrue();
    writer.revokePermit();
    assertThat(writer.mayAppend()).isFalse();
    assertThat(writer.append("x")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "100, 2147483000", "4096, 4294967000"})
  void marksAreFoundAsInASortedSet(int size, long first) {
    MarkRing marks = new MarkRing(size);
    marks.allocate();
    TreeSet<Long> model = new TreeSet<>();
    Random random = new Random(size);
    long position = first;
    for (int round = 0; round < 5000; round++) {
      long marked = position + random.nextInt(size);
      marks.mark(marked);
      model.add(marked);
      long end = position + 1 + random.nextInt(size);
      long found = marks.firstMarked(position, end);
      assertThat(found).isEqualTo(Math.min(end, model.first()));
      position = Math.min(end, found + 1);
      marks.erase(position - 1);
      model.remove(position - 1);
    }
  }
}
