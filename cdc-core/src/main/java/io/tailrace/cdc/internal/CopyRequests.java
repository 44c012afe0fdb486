package io.tailrace.cdc.internal;

import io.tailrace.cdc.Position;
import io.tailrace.cdc.TableName;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The tables that a target wants copied again. Each stays in its checkpoint until the copy's own progress is there. */
final class CopyRequests {
    private final Set<TableName> open = new LinkedHashSet<>();
    private final Set<TableName> notBegun = new HashSet<>();
    private final Queue<TableName> forReader = new ConcurrentLinkedQueue<>();

    /** Returns false if a copy that serves this request is on its way already. */
    boolean add(TableName table) {
        open.add(table);
        return notBegun.add(table) && forReader.add(table);
    }

    /** The only method for the reading thread. */
    @Nullable
    TableName nextForReader() {
        return forReader.poll();
    }

    void copyBegins(TableName table) {
        notBegun.remove(table);
    }

    void copyIsUnderway(TableName table) {
        if (!notBegun.contains(table)) {
            open.remove(table);
        }
    }

    <P extends Position<P>> Checkpoint<P> addedTo(Checkpoint<P> checkpoint) {
        return checkpoint.withCopyRequests(open);
    }
}
