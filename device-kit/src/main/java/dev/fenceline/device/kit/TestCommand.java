package dev.fenceline.device.kit;

import java.util.function.BooleanSupplier;

/**
 * A command, and what the kit expects of it.
 *
 * @param hasRun true once a completion may be reported for it; never, for one that fails
 */
record TestCommand<C>(String name, C command, boolean fails, BooleanSupplier hasRun) {}
