package io.tailrace.cdc;

import io.tailrace.cdc.internal.TransactionInfoStage;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The filters that come with Tailrace. */
public final class Filters {
    private Filters() {}

    /** Keeps the tables that match one of these {@code schema.table} globs; {@link TableFilter} can exclude too. */
    public static Filter tables(String... globs) {
        return TableFilter.of(List.of(globs), List.of());
    }

    /** Keeps the records of these types. Schema changes pass whatever it says: {@code executeDdl} governs them. */
    public static Filter eventTypes(EventType first, EventType... more) {
        Set<EventType> kept = EnumSet.of(first, more);
        return record -> kept.contains(record.eventType()) ? record : null;
    }

    /**
     * Puts {@code txinfo_rowcount}, and one {@code txinfo_rowcount_<schema>.<table>} per table, into the metadata of
     * every record of a transaction. It counts the records that reach it. A big transaction waits on disk until its end.
     */
    public static Filter transactionInfo() {
        return TransactionInfoStage.MARKER;
    }
}
