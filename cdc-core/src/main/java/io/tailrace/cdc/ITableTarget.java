package io.tailrace.cdc;

import java.util.Optional;

/** A target that keeps tables equal to those of the source, rather than a stream of their changes. */
public interface ITableTarget extends ITarget {
    /**
     * Tells whether a change to a row of the parent changes the child's rows here as it does in the source. It is asked
     * where the source does not log those rows; see {@link TargetOptions#acceptUnloggedCascades(boolean)}.
     */
    default boolean enforcesCascade(TableName child, TableName parent) throws Exception {
        return false;
    }

    /**
     * Returns the identity of the server that it writes to, such as MySQL's {@code server_uuid}, so that the pipeline can
     * refuse to write into its own source. Called after {@link #start}.
     */
    default Optional<String> server() throws Exception {
        return Optional.empty();
    }

    /** Opens the target's tables for {@link Pipeline#verify()}, without {@link #start}; empty if they cannot be read. */
    default Optional<StoredTables> openTables() throws Exception {
        return Optional.empty();
    }
}
