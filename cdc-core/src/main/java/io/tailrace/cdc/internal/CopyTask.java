package io.tailrace.cdc.internal;

import io.tailrace.cdc.TableCopies;
import io.tailrace.cdc.TableName;

/** What one target lacks of a table. */
record CopyTask(TableName table, TableCopies.Stage stage, String cursor) implements TableCopies.Task {
    static CopyTask at(TableCopies.Stage stage, TableName table) {
        return new CopyTask(table, stage, "");
    }
}
