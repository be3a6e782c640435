package dev.fenceline.executor.core;

import static java.util.Objects.requireNonNull;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A reusable copy of a collection. {@code ArrayList.addAll} would allocate an array each time. */
final class BatchBuffer<C> extends AbstractList<C> {
  private @Nullable Object[] elements = {};
  private int size;

  /** Returns false if the collection has a null, or turns out not to have that many elements. */
  @SuppressWarnings("NullAway") // The JDK's signature has no nullness.
  boolean tryFillFrom(Collection<? extends C> source, int count) {
    if (elements.length <= count) {
      elements = new Object[2 * count];
    }
    elements = source.toArray(elements);
    size = 0;
    while (size < elements.length && elements[size] != null) {
      size++;
    }
    if (size != count) {
      size = elements.length; // For the clearing.
      return false;
    }
    return true;
  }

  @Override
  @SuppressWarnings("unchecked") // It holds only elements of a collection of that type.
  public C get(int index) {
    return (C) requireNonNull(elements[index]);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void clear() {
    Arrays.fill(elements, 0, size, null);
    size = 0;
  }
}
