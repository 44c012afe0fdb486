package io.tailrace.cdc.internal;

import io.tailrace.cdc.Position;
import io.tailrace.cdc.TableName;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The tables that a target wants copied again. Each stays in its checkpoint until the copy's own progress is there. */
final class CopyRequests {
    private final Set<TableName> open = new LinkedHashSet<>();
    private final Set<TableName> beginning = new HashSet<>();
    private final ConcurrentLinkedQueue<TableName> forReader = new ConcurrentLinkedQueue<>();
    private @Nullable String progressAtBeginning;

    void add(TableName table) {
        open.add(table);
        beginning.remove(table);
        forReader.add(table);
    }

    /** The only method for the reading thread. */
    @Nullable
    TableName nextForReader() {
        return forReader.poll();
    }

    void copyBegins(TableName table, Checkpoint<?> at) {
        dropServed(at);
        beginning.add(table);
        progressAtBeginning = at.copyProgress();
    }

    <P extends Position<P>> Checkpoint<P> addedTo(Checkpoint<P> checkpoint) {
        dropServed(checkpoint);
        return checkpoint.withCopyRequests(open);
    }

    private void dropServed(Checkpoint<?> at) {
        if (!Objects.equals(at.copyProgress(), progressAtBeginning)) {
            open.removeAll(beginning);
            beginning.clear();
        }
    }
}
