package io.tailrace.cdc.internal;

import io.tailrace.cdc.Position;
import java.util.HashMap;
import java.util.Map;

/**
 * How far one target has come.
 *
 * @param position covers every transaction that the target has whole
 * @param partial the transactions that it has in part, by name
 * @param copies the tables that it lacks
 * @param rowsWithheld whether records passed while {@code sendData} was off
 */
record Checkpoint<P extends Position<P>>(
        P position, Map<String, Progress> partial, CopyState copies, boolean rowsWithheld) {

    /** The target has the transaction's records below {@code sequence}, and its first {@code statements} DDL events. */
    record Progress(long sequence, long statements) {
        static final Progress NONE = new Progress(0, 0);
    }

    static <P extends Position<P>> Checkpoint<P> at(P position) {
        return new Checkpoint<>(position, Map.of(), CopyState.UNTRACKED, false);
    }

    Checkpoint<P> advancedTo(P reached) {
        P next = position.advancedTo(reached);
        Map<String, Progress> unfinished = partial;
        if (!partial.isEmpty()) {
            unfinished = new HashMap<>(partial);
            unfinished.keySet().removeIf(next::covers);
        }
        return new Checkpoint<>(next, unfinished, copies, rowsWithheld);
    }

    Checkpoint<P> inside(String transaction, Progress progress) {
        Map<String, Progress> unfinished = new HashMap<>(partial);
        unfinished.put(transaction, progress);
        return new Checkpoint<>(position, unfinished, copies, rowsWithheld);
    }

    Checkpoint<P> withCopies(CopyState next) {
        return new Checkpoint<>(position, partial, next, rowsWithheld);
    }

    Checkpoint<P> withRowsWithheld(boolean withheld) {
        return new Checkpoint<>(position, partial, copies, withheld);
    }
}
