package dev.fenceline.proofs.soak;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Loads a copy of the library in which any allocation can be made to fail: each new object, array
 * and lambda, and each call of the JDK that makes a stream or adds to a collection.
 */
public final class FailingAllocations extends ClassLoader {
  private static final String OWN = FailingAllocations.class.getName();
  private static final Set<String> ALLOCATING = Set.of("stream", "iterator", "of", "add", "put");
  private static final ThreadLocal<Boolean> HAS_INITIALIZED = new ThreadLocal<>();

  // Only the victim uses the two counts.
  private static volatile Thread victim;
  private static volatile StackTraceElement[] firstFailure;
  private static int toSucceed;
  private static int toFail;

  FailingAllocations() {
    super(FailingAllocations.class.getClassLoader());
  }

  /** Makes a call in which some allocations succeed, and the next ones fail. Returns if any did. */
  public static boolean failDuring(Runnable call, int succeeding, int failing) {
    toSucceed = succeeding;
    toFail = failing;
    firstFailure = null;
    victim = Thread.currentThread();
    try {
      call.run();
    } catch (OutOfMemoryError refused) {
      // The call may refuse.
    } finally {
      victim = null;
    }
    return firstFailure != null;
  }

  public static void beforeAllocation() {
    if (Thread.currentThread() == victim && toSucceed-- <= 0 && toFail-- > 0) {
      OutOfMemoryError full = new OutOfMemoryError("on purpose");
      firstFailure = firstFailure == null ? full.getStackTrace() : firstFailure;
      throw full;
    }
  }

  /** Makes a call, and returns whether it ran the initializer of one of the library's classes. */
  public static boolean runsAnInitializer(Runnable call) {
    HAS_INITIALIZED.set(false);
    call.run();
    return HAS_INITIALIZED.get();
  }

  public static void beforeInitializer() {
    HAS_INITIALIZED.set(true);
  }

  /** Where the latest call first ran out of memory, for the report of a fault. */
  public static List<StackTraceElement> firstFailureSite() {
    return firstFailure == null ? List.of() : Stream.of(firstFailure).skip(1).limit(8).toList();
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith("dev.fenceline.") || name.startsWith(OWN)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      byte[] bytes = instrument(name);
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  private byte[] instrument(String name) {
    ClassWriter writer = new ClassWriter(0);
    try (InputStream file = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
      new ClassReader(file)
          .accept(name.startsWith("dev.fenceline.proofs.") ? writer : new Methods(writer), 0);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
    return writer.toByteArray();
  }

  private static final class Methods extends ClassVisitor {
    Methods(ClassVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
      return name.equals("<clinit>") ? new Initializer(next) : new Allocations(next);
    }
  }

  /** An initializer is only counted, since a failure there would break its class for good. */
  private static final class Initializer extends MethodVisitor {
    Initializer(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitCode() {
      super.visitCode();
      super.visitMethodInsn(
          Opcodes.INVOKESTATIC,
          Type.getInternalName(FailingAllocations.class),
          "beforeInitializer",
          "()V",
          false);
    }
  }

  private static final class Allocations extends MethodVisitor {
    Allocations(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    /** The check comes second, since stack frames refer to the instruction by its label. */
    @Override
    public void visitTypeInsn(int opcode, String type) {
      super.visitTypeInsn(opcode, type);
      checkIf(opcode == Opcodes.NEW || opcode == Opcodes.ANEWARRAY);
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      checkIf(!descriptor.startsWith("()"));
      super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      checkIf(
          owner.startsWith("java/util/stream/")
              || (owner.startsWith("java/util/") && ALLOCATING.contains(name)));
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    }

    private void checkIf(boolean allocates) {
      if (allocates) {
        super.visitMethodInsn(
            Opcodes.INVOKESTATIC,
            Type.getInternalName(FailingAllocations.class),
            "beforeAllocation",
            "()V",
            false);
      }
    }
  }
}
