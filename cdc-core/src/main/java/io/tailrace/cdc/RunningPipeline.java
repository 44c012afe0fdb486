package io.tailrace.cdc;

import java.util.concurrent.CompletableFuture;

/**
 * A pipeline that runs on its own threads. It installs no shutdown hook. A failure is also logged, under this
 * interface's name. Tailrace implements it, and may add methods.
 */
public interface RunningPipeline extends AutoCloseable {
    PipelineState state();

    /** Returns a future that completes when the pipeline has ended and let go of all it held, or fails with its error. */
    CompletableFuture<Void> completion();

    MetricRegistry metrics();

    /**
     * Waits for the end. An interrupt stops the pipeline cleanly, and stays set.
     *
     * @throws CdcException if the pipeline failed
     */
    void await();

    /**
     * Stops reading, delivers and flushes what was read, stores the checkpoints, closes the targets, and waits for all
     * that. Safe to call twice; from a target or filter it does not wait. A failure is in {@link #completion()}.
     *
     * @throws CdcException if that takes longer than the stop timeout
     */
    @Override
    void close();
}
