package io.tailrace.cdc;

/**
 * An open source. The pipeline's reading thread makes all calls.
 *
 * @param <P> the processor's position
 */
@FunctionalInterface
public interface ChangeReader<P> {
    /**
     * Passes on what the source has now. When there is nothing it should wait, but for well under a second, since the
     * pipeline can stop only between calls. Finished transactions leave for the targets when it returns.
     *
     * @return false when the source has ended
     */
    boolean poll(ChangeSink<P> sink) throws Exception;

    /** Releases the source. Called once, also after a failure. */
    default void close() throws Exception {}
}
