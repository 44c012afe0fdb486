package io.tailrace.cdc.target.mysql.internal;

import io.tailrace.cdc.ISqlTarget;
import io.tailrace.cdc.RetryableException;
import io.tailrace.cdc.TableName;
import java.sql.SQLException;

/** Gives tables the column that {@code add_event_timestamp} fills. */
record EventTimestamps(Session session, ISqlTarget target, boolean mayRunDdl) {
    static final String COLUMN = "event_timestamp";

    String statementFor(TableName table) {
        return target.getAddColumnDdl(table.schema(), table.table(), COLUMN, "BIGINT");
    }

    /** Adds it to a table that lacks it. Safe to repeat. */
    void addTo(TableName name) throws SQLException {
        TargetTable table = TargetTable.load(session, name);
        if (table == null || table.column(COLUMN) != null) {
            return;
        }
        // DDL would commit the rows so far without their checkpoint.
        boolean interrupts = session.hasWritten();
        session.rollBack();
        session.executeUntimed(statementFor(name));
        if (interrupts) {
            throw new RetryableException(
                    "it added " + COLUMN + " to " + name + ", and must take the open transaction again.");
        }
    }
}
