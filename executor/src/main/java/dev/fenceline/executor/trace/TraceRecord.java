package dev.fenceline.executor.trace;

import org.jspecify.annotations.Nullable;

/** One record of a trace, as it is read back. {@link Kind} says what the parts mean. */
public record TraceRecord(
    Kind kind,
    Track track,
    long start,
    long end,
    long position,
    int count,
    @Nullable Object subject) {}
