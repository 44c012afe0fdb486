package io.tailrace.cdc.internal;

import io.tailrace.cdc.CdcException;
import io.tailrace.cdc.DdlEvent;
import io.tailrace.cdc.Filter;
import io.tailrace.cdc.TableName;

/**
 * Keeps a target on the source's own server out of the captured tables, where it would overwrite the source and feed on its own
 * writes.
 */
record LoopGuard(Plan.Target target, Filter captured) {
    void check(TableName table) {
        if (captured.applyToTable(table) != null) {
            throw refusal(table);
        }
    }

    void check(DdlEvent event) {
        if (captured.applyToDdl(event) != null) {
            throw refusal(
                    event.changedTables().isEmpty()
                            ? event
                            : event.changedTables().get(0));
        }
    }

    private CdcException refusal(Object subject) {
        return new CdcException(
                target.label() + " is on the source's own server, where " + subject + " is captured, so it would write"
                        + " into its source. Point its 'uri' at another server, or add a rename filter whose new names 'tables' leaves"
                        + " out. If one server is a copy of the other's files, give it its own server_uuid.");
    }
}
