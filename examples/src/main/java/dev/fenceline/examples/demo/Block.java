package dev.fenceline.examples.demo;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * A buffer on its way through the pipeline. Its fields are plain, though two device threads use
 * them: the event between the two queues is all that orders them.
 */
final class Block {
  static final int SIZE = 256 * 1024;

  private final long seed;
  private byte[] raw = {};
  private byte[] packed = {};
  private long checksum;

  Block(long seed) {
    this.seed = seed;
  }

  /** Runs of random letters, which compress a few times over. */
  void generate() {
    SplittableRandom random = new SplittableRandom(seed);
    raw = new byte[SIZE];
    for (int start = 0; start < SIZE; ) {
      int end = Math.min(SIZE, start + 1 + random.nextInt(12));
      Arrays.fill(raw, start, end, (byte) ('a' + random.nextInt(26)));
      start = end;
    }
    checksum = checksumOf(raw);
  }

  void compress() {
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try {
      deflater.setInput(raw);
      deflater.finish();
      byte[] output = new byte[2 * SIZE];
      packed = Arrays.copyOf(output, deflater.deflate(output));
      raw = new byte[0];
    } finally {
      deflater.end();
    }
  }

  void expand() {
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(packed);
      byte[] output = new byte[SIZE];
      raw = Arrays.copyOf(output, inflater.inflate(output));
    } catch (DataFormatException e) {
      throw new IllegalStateException("block " + seed + " is corrupt", e);
    } finally {
      inflater.end();
    }
  }

  void verify() {
    if (raw.length != SIZE || checksumOf(raw) != checksum) {
      throw new IllegalStateException("block " + seed + " came back changed");
    }
  }

  int packedSize() {
    return packed.length;
  }

  private static long checksumOf(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return crc.getValue();
  }
}
