package dev.fenceline.proofs.architecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What some methods may call within a set of classes, through every override. A lambda counts as
 * part of the method that makes it.
 */
record CallGraph(JavaClasses classes, Predicate<JavaCodeUnit> follows) {
  /** Each method that is reached, with a shortest way to it. */
  Map<JavaCodeUnit, String> reachedFrom(List<? extends JavaCodeUnit> roots) {
    Map<JavaCodeUnit, String> ways = new LinkedHashMap<>();
    roots.forEach(root -> ways.put(root, nameOf(root)));
    Deque<JavaCodeUnit> pending = new ArrayDeque<>(roots);
    while (!pending.isEmpty()) {
      JavaCodeUnit caller = pending.remove();
      for (JavaCodeUnit callee : calleesOf(caller)) {
        if (ways.putIfAbsent(callee, ways.get(caller) + " > " + nameOf(callee)) == null) {
          pending.add(callee);
        }
      }
    }
    return ways;
  }

  static String nameOf(JavaCodeUnit method) {
    return method.getOwner().getSimpleName() + "." + method.getName();
  }

  private List<JavaCodeUnit> calleesOf(JavaCodeUnit caller) {
    return Stream.concat(
            caller.getCallsFromSelf().stream().map(call -> call.getTarget().resolveMember()),
            caller.getCodeUnitReferencesFromSelf().stream()
                .map(reference -> reference.getTarget().resolveMember()))
        .<JavaCodeUnit>flatMap(target -> target.stream())
        .filter(callee -> classes.contain(callee.getOwner().getName()))
        .filter(follows)
        .flatMap(callee -> Stream.concat(Stream.of(callee), overridesOf(callee)))
        .filter(follows)
        .toList();
  }

  private static Stream<? extends JavaCodeUnit> overridesOf(JavaCodeUnit method) {
    return method.getOwner().getAllSubclasses().stream()
        .flatMap(subclass -> subclass.getMethods().stream())
        .filter(other -> other.getName().equals(method.getName()))
        .filter(other -> other.getParameters().size() == method.getParameters().size());
  }
}
