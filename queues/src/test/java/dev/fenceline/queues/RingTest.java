package dev.fenceline.queues;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RingTest {
  @ParameterizedTest
  @CsvSource({"1, 0", "3, 0", "9, 5", "100, 2147483000", "5000, 4294967000"})
  void aReaderGetsWhatWasAppendedAcrossLapsAndSegmentsAndEmptiesTheSlots(int capacity, long first) {
    SlotRing<Long> ring = new SlotRing<>(capacity, first, new SlotAllocator());
    long tail = first;
    SlotReader<Long> reader = new SlotReader<>();
    reader.open(ring, first);
    Random random = new Random(capacity);
    for (int round = 1; round < 2000; round++) {

      int count = 1 + random.nextInt(Math.min(capacity, 4 * round));
      boolean fits = tail + count - reader.position() <= capacity;
      assertThat(ring.tryReserve(tail + count, reader.position())).isEqualTo(fits);
      for (int i = 0; fits && i < count; i++, tail++) {
        ring.put(tail, tail);
      }
      long start = reader.position();
      reader.setLimit(start + random.nextLong(tail - start + 1));
      List<Long> read = new ArrayList<>();
      while (reader.hasNext()) {
        if (random.nextBoolean()) {
          read.add(reader.next());
        } else {
          reader.drain(read::add, () -> false, new PaddedLong(0));
        }
      }
      assertThat(read).isEqualTo(LongStream.range(start, reader.limit()).boxed().toList());
      assertThat(LongStream.range(start, reader.limit())).allMatch(at -> ring.peek(at) == null);
    }
    assertThat(ring.size()).isEqualTo(SlotRing.powerOfTwoAtLeast(capacity));
  }

  @Test
  void aRingGrowsWithItsBacklogAndNotWithItsAge() {
    SlotRing<String> ring = new SlotRing<>(4096, 0, new SlotAllocator());
    for (long freed = 0; freed < 100_000; freed++) {
      assertThat(ring.tryReserve(freed + 32, freed)).isTrue();
    }
    assertThat(ring.size()).isEqualTo(32);

    assertThat(ring.tryReserve(100_033, 100_000)).isTrue();
    assertThat(ring.size()).isEqualTo(512);
    ring.growFully();
    assertThat(ring.size()).isEqualTo(4096);
    assertThat(ring.tryReserve(100_000 + 4096, 100_000)).isTrue();
    assertThat(ring.tryReserve(100_000 + 4097, 100_000)).isFalse();
  }

  @Test
  void ringsThatShareAnArrayKeepToTheirOwnSlotsEvenWhenOthersAreReleased() {
    SlotAllocator allocator = new SlotAllocator();
    List<SlotRing<String>> rings =
        IntStream.range(0, 200)
            .mapToObj(i -> new SlotRing<String>(1 << (i % 11), i, allocator))
            .toList();
    for (int i = 0; i < rings.size(); i++) {
      SlotRing<String> ring = rings.get(i);
      int size = ring.size();
      assertThat(ring.tryReserve(i + size, i)).isTrue();
      for (int position = i; position < i + size; position++) {
        ring.put(position, i + ":" + position);
      }
    }

    IntStream.range(0, 100).forEach(i -> rings.get(2 * i).release());

    for (int i = 1; i < rings.size(); i += 2) {
      for (int position = i; position < i + rings.get(i).size(); position++) {
        assertThat(rings.get(i).peek(position)).isEqualTo(i + ":" + position);
      }
    }
    assertThat(rings.get(3).segmentAt(3).slots).isSameAs(rings.get(1).segmentAt(1).slots);
  }

  @Test
  void aReleasedRingLeavesNothingInItsSharedArrayEvenForAWriterThatComesLate() {
    SlotRing<String> ring = new SlotRing<>(4096, 0, new SlotAllocator());
    ring.tryReserve(2, 0);
    ring.put(0, "returned by an abort");
    SlotRing.Segment first = ring.segmentAt(0);

    ring.release();
    assertThat(first.slots).containsOnlyNulls();

    first.set(1, "refused");
    ring.clear(1, 2);
    assertThat(first.slots).containsOnlyNulls();
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "100, 2147483000", "4096, 4294967000"})
  void marksAreFoundAsInASortedSet(int size, long first) {
    MarkRing marks = new MarkRing(size);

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
