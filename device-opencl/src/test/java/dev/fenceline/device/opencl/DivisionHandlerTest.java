package dev.fenceline.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.lwjgl.system.MemoryUtil.NULL;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.lwjgl.system.JNI;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.linux.DynamicLinkLoader;

/** Calls the handler as a plain function. Functions of the C library stand in for the JVM's. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class DivisionHandlerTest {
  private static final int SIGFPE = 8;
  private static final int FPE_INTDIV = 1;
  private static final int SI_USER = 0;
  private static final int SI_CODE_OFFSET = 8;
  private static final int RIP_OFFSET = 168;
  private static final String RETURNS_ZERO = "sched_yield";
  private static final String RETURNS_NONZERO = "getpid";

  @ParameterizedTest(name = "{1}")
  @CsvSource({
    "f6f1, div cl",
    "f7f9, idiv ecx",
    "49f7fc, idiv r12",
    "f7fd, idiv ebp",
    "6641f731, div word ptr [r9]",
    "f73c24, idiv dword ptr [rsp]",
    "f77dfc, idiv dword ptr [rbp-0x4]",
    "49f77cc510, idiv qword ptr [r13+rax*8+0x10]",
    "f7bf00100000, idiv dword ptr [rdi+0x1000]",
    "f7bc2400100000, idiv dword ptr [rsp+0x1000]",
    "f73d40000000, idiv dword ptr [rip+0x40]",
    "f73c8540000000, idiv dword ptr [rax*4+0x40]",
  })
  void aDivisionThatIsNotJavasIsSkipped(String code, String instruction) {
    assertThat(bytesSkipped(code, FPE_INTDIV, RETURNS_ZERO))
        .as(instruction)
        .isEqualTo(code.length() / 2);
  }

  @Test
  void aDivisionThatTheJvmHandlesIsLeftToIt() {
    assertThat(bytesSkipped("f7f9", FPE_INTDIV, RETURNS_NONZERO)).isZero();
  }

  @Test
  void anotherKindOfSignalSkipsNothing() {
    assertThat(bytesSkipped("f7f9", SI_USER, RETURNS_ZERO)).isZero();
  }

  private static long bytesSkipped(String code, int kind, String jvm) {
    long handler = DivisionHandler.create(function(RETURNS_ZERO), function(jvm));
    try (MemoryStack stack = MemoryStack.stackPush()) {
      long address = MemoryUtil.memAddress(stack.bytes(HexFormat.of().parseHex(code)));
      ByteBuffer info = stack.calloc(128).putInt(SI_CODE_OFFSET, kind);
      ByteBuffer context = stack.calloc(1024).putLong(RIP_OFFSET, address);
      JNI.invokePPV(SIGFPE, MemoryUtil.memAddress(info), MemoryUtil.memAddress(context), handler);
      return context.getLong(RIP_OFFSET) - address;
    }
  }

  private static long function(String name) {
    return DynamicLinkLoader.dlsym(
        DynamicLinkLoader.ndlopen(NULL, DynamicLinkLoader.RTLD_LAZY), name);
  }
}
