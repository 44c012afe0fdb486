package io.tailrace.cdc;

import java.util.Map;
import java.util.TreeMap;

/**
 * A place between two transactions of a source's log, with the source's identity and all else that resuming needs.
 * Positions need only be partly ordered, as GTID sets are. An implementation is immutable and has {@code equals}.
 *
 * @param <P> the implementing class
 */
public interface Position<P extends Position<P>> {
    /** Returns the position as text, for the checkpoint. It must hold no secret. */
    Map<String, String> fields();

    /** Tells whether the transaction, named as in {@link ChangeSink#begin}, lies before this position. */
    boolean covers(String transaction);

    /** Returns a position that covers all that this one and {@code reached} cover. In a simple log, the later one. */
    P advancedTo(P reached);

    /** Returns the position in a few words, for people. */
    default String describe() {
        return new TreeMap<>(fields()).toString();
    }
}
