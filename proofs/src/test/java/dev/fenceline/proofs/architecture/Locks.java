package dev.fenceline.proofs.architecture;

import com.tngtech.archunit.core.domain.JavaCall;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.StampedLock;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Finds the ways in which a method's own code, with its lambdas, can wait for another thread. */
final class Locks {
  private static final Map<Class<?>, String> LOCKING =
      Map.of(
          Lock.class, "lock.*|tryLock",
          StampedLock.class, ".*Lock.*",
          Semaphore.class, "acquire.*",
          ConcurrentHashMap.class, "put.*|remove|replace|compute.*|merge");

  private static final Map<Class<?>, String> WAITING =
      Map.of(
          LockSupport.class,
          "park.*",
          Thread.class,
          "sleep|join",
          Object.class,
          "wait",
          Condition.class,
          "await.*",
          Future.class,
          "get|join",
          CountDownLatch.class,
          "await",
          BlockingQueue.class,
          "put|take");

  private static final Map<Class<?>, String> MAKING =
      Map.of(
          BlockingQueue.class,
          "<init>",
          ConcurrentHashMap.class,
          "<init>|newKeySet",
          CopyOnWriteArrayList.class,
          "<init>",
          CopyOnWriteArraySet.class,
          "<init>",
          ThreadPoolExecutor.class,
          "<init>",
          Executors.class,
          "new.*",
          Collections.class,
          "synchronized.*");

  private Locks() {}

  /** Its later use may be through an interface that shows no lock. */
  static boolean areHiddenInWhatIsMadeBy(JavaCodeUnit method) {
    return callsAny(method, MAKING);
  }

  static boolean areTakenBy(JavaCodeUnit method) {
    return method.getModifiers().contains(JavaModifier.SYNCHRONIZED)
        || callsAny(method, LOCKING)
        || withMonitors(method.getOwner().getName()).contains(method.getName());
  }

  static boolean mayBlock(JavaCodeUnit method) {
    return areTakenBy(method) || callsAny(method, WAITING);
  }

  private static boolean callsAny(JavaCodeUnit method, Map<Class<?>, String> names) {
    return method.getCallsFromSelf().stream()
        .anyMatch(call -> names.entrySet().stream().anyMatch(kind -> isOf(kind, call)));
  }

  private static boolean isOf(Map.Entry<Class<?>, String> kind, JavaCall<?> call) {
    return call.getName().matches(kind.getValue())
        && call.getTargetOwner().isAssignableTo(kind.getKey());
  }

  /** ArchUnit does not see a synchronized block, so this reads the instructions. */
  private static Set<String> withMonitors(String className) {
    Set<String> found = new HashSet<>();
    ClassVisitor visitor =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            return new MethodVisitor(Opcodes.ASM9) {
              @Override
              public void visitInsn(int opcode) {
                if (opcode == Opcodes.MONITORENTER) {
                  found.add(enclosingName(name));
                }
              }
            };
          }
        };
    try {
      new ClassReader(className).accept(visitor, ClassReader.SKIP_DEBUG);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return found;
  }

  private static String enclosingName(String method) {
    String name = method.replaceFirst("^lambda\\$(.*)\\$\\d+$", "$1");
    return Map.of("new", "<init>", "static", "<clinit>").getOrDefault(name, name);
  }
}
