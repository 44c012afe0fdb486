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

    /** Starts copying the table to one target. Called between polls, and only if {@link IProcessor#canCopyTables}. */
    default void copyAgain(String target, TableName table) throws Exception {
        throw new UnsupportedOperationException("A processor that can copy tables must override copyAgain.");
    }

    /** Releases the source. Called once, also after a failure. */
    default void close() throws Exception {}
}
