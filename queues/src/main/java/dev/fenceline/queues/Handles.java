package dev.fenceline.queues;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Finds variable handles for static initializers. */
public final class Handles {
  private Handles() {}

  public static VarHandle of(MethodHandles.Lookup owner, String field, Class<?> type) {
    try {
      return owner.findVarHandle(owner.lookupClass(), field, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("no field " + field + " in " + owner.lookupClass(), e);
    }
  }
}
