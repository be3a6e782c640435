package dev.fenceline.proofs;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import dev.fenceline.executor.trace.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Gives every local variable and every parameter of a method in a source file another name. */
final class LocalRenamer extends TreePathScanner<Void, Void> {
  private final String source;
  private final Trees trees;

  /** Where each name ends. */
  private final TreeSet<Integer> ends = new TreeSet<>();

  private LocalRenamer(String source, Trees trees) {
    this.source = source;
    this.trees = trees;
  }

  static String renameAll(String source) {
    JavaFileObject file =
        new SimpleJavaFileObject(URI.create("string:///Any.java"), JavaFileObject.Kind.SOURCE) {
          @Override
          public String getCharContent(boolean ignoreEncodingErrors) {
            return source;
          }

          @Override
          public boolean isNameCompatible(String simpleName, Kind kind) {
            return true;
          }
        };
    List<String> options = List.of("-proc:none", "-cp", ChildJvm.CLASS_PATH);
    JavacTask task =
        (JavacTask)
            ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, null, options, null, List.of(file));
    LocalRenamer renamer = new LocalRenamer(source, Trees.instance(task));
    try {
      CompilationUnitTree unit = task.parse().iterator().next();
      task.analyze();
      renamer.scan(unit, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    StringBuilder renamed = new StringBuilder(source);
    renamer.ends.descendingSet().forEach(end -> renamed.insert(end, "Renamed"));
    return renamed.toString();
  }

  /** Constructors are left out, since a record's must keep the names of its components. */
  @Override
  public Void visitMethod(MethodTree method, Void unused) {
    return method.getReturnType() == null ? null : super.visitMethod(method, null);
  }

  @Override
  public Void visitVariable(VariableTree variable, Void unused) {
    if (isLocal()) {
      long start =
          trees
              .getSourcePositions()
              .getStartPosition(getCurrentPath().getCompilationUnit(), variable);
      Matcher name = Pattern.compile("\\b" + variable.getName() + "\\b").matcher(source);
      name.find(
          (int) Math.max(start, variable.getType() == null ? start : endOf(variable.getType())));
      ends.add(name.end());
    }
    return super.visitVariable(variable, null);
  }

  @Override
  public Void visitIdentifier(IdentifierTree identifier, Void unused) {
    if (isLocal()) {
      ends.add((int) endOf(identifier));
    }
    return null;
  }

  private long endOf(Tree tree) {
    return trees.getSourcePositions().getEndPosition(getCurrentPath().getCompilationUnit(), tree);
  }

  private boolean isLocal() {
    Element element = trees.getElement(getCurrentPath());
    return element != null
        && Set.of(ElementKind.LOCAL_VARIABLE, ElementKind.PARAMETER).contains(element.getKind());
  }
}
