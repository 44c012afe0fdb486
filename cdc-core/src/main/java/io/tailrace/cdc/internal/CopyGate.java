package io.tailrace.cdc.internal;

import io.tailrace.cdc.ChangeRecord;
import io.tailrace.cdc.DdlEvent;
import io.tailrace.cdc.EventType;
import io.tailrace.cdc.TableCopies;
import io.tailrace.cdc.internal.filter.DdlNarrowing;
import org.jspecify.annotations.Nullable;

/** Decides what a target gets of the logged changes to tables that it does not have whole yet. */
record CopyGate(boolean keepsTables, SourceNames names) {
    /** Returns the record as the target is to get it, or null. */
    @Nullable
    ChangeRecord pass(ChangeRecord record, CopyState copies) {
        if (copies.isComplete() || record.eventType() == EventType.GLOBAL) {
            return record;
        }
        TableCopies.Stage stage =
                copies.stageOf(names.atSource(record.record().schema().name()));
        if (stage == null) {
            return record;
        }
        return keepsTables && stage != TableCopies.Stage.RUNNING
                ? null
                : record.toBuilder().upsert(true).build();
    }

    @Nullable
    DdlEvent pass(DdlEvent event, CopyState copies) {
        return copies.isComplete() || !keepsTables || event.changedTables().isEmpty()
                ? event
                : DdlNarrowing.narrow(event, table -> !copies.isUndefined(names.atSource(table)));
    }
}
