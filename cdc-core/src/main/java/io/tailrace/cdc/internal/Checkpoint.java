package io.tailrace.cdc.internal;

import io.tailrace.cdc.Position;
import io.tailrace.cdc.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far one target has come.
 *
 * @param position covers every transaction that the target has whole
 * @param partial the transactions that it has in part, by name
 * @param copyProgress the processor's note on this target's table copies
 * @param copyRequests the tables that the target asked for and whose copy has not begun
 * @param rowsWithheld whether records passed while {@code sendData} was off
 */
record Checkpoint<P extends Position<P>>(
        P position,
        Map<String, Progress> partial,
        @Nullable String copyProgress,
        List<TableName> copyRequests,
        boolean rowsWithheld) {

    /** The target has the transaction's records below {@code sequence}, and its first {@code statements} DDL events. */
    record Progress(long sequence, long statements) {
        static final Progress NONE = new Progress(0, 0);
    }

    static <P extends Position<P>> Checkpoint<P> at(P position) {
        return new Checkpoint<>(position, Map.of(), null, List.of(), false);
    }

    Checkpoint<P> advancedTo(P reached) {
        P next = position.advancedTo(reached);
        Map<String, Progress> unfinished = partial;
        if (!partial.isEmpty()) {
            unfinished = new HashMap<>(partial);
            unfinished.keySet().removeIf(next::covers);
        }
        return new Checkpoint<>(next, unfinished, copyProgress, copyRequests, rowsWithheld);
    }

    Checkpoint<P> inside(String transaction, Progress progress) {
        Map<String, Progress> unfinished = new HashMap<>(partial);
        unfinished.put(transaction, progress);
        return new Checkpoint<>(position, unfinished, copyProgress, copyRequests, rowsWithheld);
    }

    Checkpoint<P> withCopyProgress(String progress) {
        return new Checkpoint<>(position, partial, progress, copyRequests, rowsWithheld);
    }

    Checkpoint<P> withCopyRequests(Collection<TableName> tables) {
        return new Checkpoint<>(position, partial, copyProgress, List.copyOf(tables), rowsWithheld);
    }

    Checkpoint<P> withRowsWithheld(boolean withheld) {
        return new Checkpoint<>(position, partial, copyProgress, copyRequests, withheld);
    }
}
