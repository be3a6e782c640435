package dev.fenceline.device.opencl;

import dev.fenceline.queues.Text;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * A saved program. A driver may crash on a binary that is damaged or another's, so this checks both
 * before the driver sees it.
 *
 * <p>The format is that of {@link DataOutputStream}: the text {@code fenceline-opencl-1}; the
 * device; the number of kernels, and for each its name, the number of its parameters, and each
 * one's name, type and space; the length of the driver's binary, and its bytes; a CRC-32 of all
 * that.
 */
final class ProgramBinary {
  private static final byte[] MAGIC = "fenceline-opencl-1".getBytes(StandardCharsets.US_ASCII);
  private static final String REMEDY = ": build the program from its source, and save it again";

  final Map<String, List<Parameter>> parameters;
  final byte[] code;

  ProgramBinary(Map<String, List<Parameter>> parameters, byte[] code) {
    this.parameters = parameters;
    this.code = code;
  }

  static ProgramBinary read(byte[] bytes, DeviceInfo device) {
    int end = bytes.length - Integer.BYTES;
    if (end < MAGIC.length || !Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
      throw new IllegalArgumentException(
          "these %d bytes do not begin as those of ClProgram.binary() do%s"
              .formatted(bytes.length, REMEDY));
    }
    if (checksumOf(bytes, end) != ByteBuffer.wrap(bytes).getInt(end)) {
      throw new IllegalArgumentException(
          "the binary has been cut short or changed, as by saving it as text" + REMEDY);
    }
    try (DataInputStream in =
        new DataInputStream(new ByteArrayInputStream(bytes, MAGIC.length, end - MAGIC.length))) {
      String madeFor = in.readUTF();
      if (!madeFor.equals(device.toString())) {
        throw new IllegalArgumentException(
            "the binary is for %s, and this is %s%s"
                .formatted(Text.escape(madeFor), device, REMEDY));
      }
      Map<String, List<Parameter>> parameters = new HashMap<>();
      for (int kernels = in.readInt(); kernels > 0; kernels--) {
        parameters.put(in.readUTF(), readParameters(in));
      }
      return new ProgramBinary(parameters, in.readNBytes(in.readInt()));
    } catch (IOException malformed) {
      throw new IllegalArgumentException("the binary is malformed" + REMEDY, malformed);
    }
  }

  byte[] write(DeviceInfo device) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.write(MAGIC);
      out.writeUTF(device.toString());
      out.writeInt(parameters.size());
      for (Map.Entry<String, List<Parameter>> kernel : parameters.entrySet()) {
        out.writeUTF(kernel.getKey());
        out.writeInt(kernel.getValue().size());
        for (Parameter parameter : kernel.getValue()) {
          out.writeUTF(parameter.name);
          out.writeUTF(parameter.type);
          out.writeUTF(parameter.space.name());
        }
      }
      out.writeInt(code.length);
      out.write(code);
      out.writeInt(checksumOf(bytes.toByteArray(), bytes.size()));
    } catch (IOException nameTooLong) {
      throw new UncheckedIOException(nameTooLong);
    }
    return bytes.toByteArray();
  }

  private static List<Parameter> readParameters(DataInputStream in) throws IOException {
    List<Parameter> parameters = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      parameters.add(
          new Parameter(in.readUTF(), in.readUTF(), Parameter.Space.valueOf(in.readUTF())));
    }
    return List.copyOf(parameters);
  }

  private static int checksumOf(byte[] bytes, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }
}
