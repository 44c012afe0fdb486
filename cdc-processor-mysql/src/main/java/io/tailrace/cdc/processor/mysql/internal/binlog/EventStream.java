package io.tailrace.cdc.processor.mysql.internal.binlog;

import org.jspecify.annotations.Nullable;

/** Checked events in log order, across files. */
public interface EventStream extends AutoCloseable {
    /** Returns the next event, or null at the end or when none came within a moment. */
    @Nullable
    Event next();

    /** Tells whether {@link #next} can answer from memory. */
    boolean hasBuffered();

    /** Makes {@link #next} wait only for an instant, while its caller has other work. */
    default void hurry(boolean on) {}

    /** Tells whether the last {@link #next} waited and not a byte came. */
    default boolean isQuiet() {
        return false;
    }

    boolean hasEnded();

    /** Tells whether it reads copies of files, which may lack their ends. */
    boolean isCopy();

    /** Returns the file of the last event. */
    String file();

    /** Returns the header of {@link #file()}. */
    FileHeader header();

    @Override
    void close();
}
