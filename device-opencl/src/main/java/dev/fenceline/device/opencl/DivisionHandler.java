package dev.fenceline.device.opencl;

import static org.lwjgl.system.MemoryUtil.NULL;
import static org.lwjgl.system.linux.MMAN.MAP_ANONYMOUS;
import static org.lwjgl.system.linux.MMAN.MAP_FAILED;
import static org.lwjgl.system.linux.MMAN.MAP_PRIVATE;
import static org.lwjgl.system.linux.MMAN.PROT_EXEC;
import static org.lwjgl.system.linux.MMAN.PROT_READ;
import static org.lwjgl.system.linux.MMAN.PROT_WRITE;

import java.nio.IntBuffer;
import java.util.HexFormat;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.linux.MMAN;

/**
 * A handler of SIGFPE for Linux on x86-64, where an integer division by zero traps. Java must then
 * throw an exception, and an OpenCL kernel must go on with an unspecified value. The JVM's handler
 * crashes on a kernel's division, and that of PoCL 3 skips Java's too. This one asks the JVM first,
 * and skips only a division that is not Java's.
 *
 * <p>A signal handler cannot run Java code, so it is given as machine code. Its arguments are the
 * signal in {@code edi}, its {@code siginfo_t} in {@code rsi} and the {@code ucontext_t} in {@code
 * rdx}. Two addresses follow the code: {@code previous} and {@code jvm}.
 */
final class DivisionHandler {
  private static final String LISTING =
      """
      837e0801        |         cmp  dword [rsi+8], 1  ; Is si_code FPE_INTDIV?
      7406            |         je   divide
      ff254a000000    |         jmp  [previous]
      52              | divide: push rdx
      31c9            |         xor  ecx, ecx          ; The JVM is not to abort if the fault is not Java's.
      ff1549000000    |         call [jvm]
      5a              |         pop  rdx
      85c0            |         test eax, eax
      753b            |         jnz  done
      488bb2a8000000  |         mov  rsi, [rdx+168]    ; This is the address of the division.
      ac              | prefix: lodsb                  ; Pass its prefixes and its opcode, F6 or F7.
      0c01            |         or   al, 1
      3cf7            |         cmp  al, 0xf7
      75f9            |         jne  prefix
      ac              |         lodsb                  ; Read the ModRM byte.
      89c1            |         mov  ecx, eax
      c0e906          |         shr  cl, 6
      80f903          |         cmp  cl, 3             ; Mode 3 divides by a register, and ends here.
      741b            |         je   resume
      2407            |         and  al, 7
      3c04            |         cmp  al, 4             ; Base 4 says that a SIB byte has the real base.
      7503            |         jne  offset
      ac              |         lodsb
      2407            |         and  al, 7
      80f901          | offset: cmp  cl, 1             ; Mode 1 has an offset of one byte, and mode 2 of four.
      740a            |         je   one
      7704            |         ja   four
      3c05            |         cmp  al, 5             ; Mode 0 has four with base 5, and otherwise none.
      7507            |         jne  resume
      4883c603        | four:   add  rsi, 3
      48ffc6          | one:    inc  rsi
      4889b2a8000000  | resume: mov  [rdx+168], rsi    ; The thread goes on after the division.
      c3              | done:   ret
      """;

  private DivisionHandler() {}

  /**
   * Returns the address of a new handler, which is never freed, or NULL if the system gives no
   * executable memory.
   *
   * @param previous the handler that takes every other kind of SIGFPE
   * @param jvm the address of {@code JVM_handle_linux_signal}
   */
  static long create(long previous, long jvm) {
    byte[] code = HexFormat.of().parseHex(LISTING.replaceAll("\\|.*|\\s", ""));
    int size = code.length + 2 * Long.BYTES;
    long address =
        MMAN.mmap(
            (IntBuffer) null,
            NULL,
            size,
            PROT_READ | PROT_WRITE | PROT_EXEC,
            MAP_PRIVATE | MAP_ANONYMOUS,
            /* fd= */ -1,
            /* offset= */ 0);
    if (address == MAP_FAILED) {
      return NULL;
    }
    MemoryUtil.memByteBuffer(address, size).put(code).putLong(previous).putLong(jvm);
    return address;
  }
}
