package io.tailrace.cdc;

import java.time.Duration;

/** How a pipeline treats one target. Immutable: each method returns a changed copy. */
public final class TargetOptions {
    /** The default of {@link #flushInterval(Duration)}. */
    public static final Duration DEFAULT_FLUSH_INTERVAL = Duration.ofSeconds(1);

    private final boolean executeDdl;
    private final boolean sendData;
    private final Duration flushInterval;
    private final boolean acceptMissedChanges;

    private TargetOptions(boolean executeDdl, boolean sendData, Duration flushInterval, boolean acceptMissedChanges) {
        this.executeDdl = executeDdl;
        this.sendData = sendData;
        this.flushInterval = flushInterval;
        this.acceptMissedChanges = acceptMissedChanges;
    }

    /** Returns the defaults. Both flags are off, which is a dry run: the target is not started and has no checkpoint. */
    public static TargetOptions defaults() {
        return new TargetOptions(false, false, DEFAULT_FLUSH_INTERVAL, false);
    }

    /** Sets whether the target gets schema changes. */
    public TargetOptions executeDdl(boolean on) {
        return new TargetOptions(on, sendData, flushInterval, acceptMissedChanges);
    }

    public boolean executeDdl() {
        return executeDdl;
    }

    /** Sets whether the target gets records. */
    public TargetOptions sendData(boolean on) {
        return new TargetOptions(executeDdl, on, flushInterval, acceptMissedChanges);
    }

    public boolean sendData() {
        return sendData;
    }

    /** Sets how often buffered changes are flushed and the checkpoint is stored. */
    public TargetOptions flushInterval(Duration interval) {
        if (interval.isNegative()) {
            throw new IllegalArgumentException("The flush interval cannot be negative.");
        }
        return new TargetOptions(executeDdl, sendData, interval, acceptMissedChanges);
    }

    public Duration flushInterval() {
        return flushInterval;
    }

    /**
     * Lets the target go on from its checkpoint although it lacks earlier changes, because {@code sendData} was off or
     * its data was removed. Without this the pipeline refuses to start.
     */
    public TargetOptions acceptMissedChanges(boolean accept) {
        return new TargetOptions(executeDdl, sendData, flushInterval, accept);
    }

    public boolean acceptMissedChanges() {
        return acceptMissedChanges;
    }
}
