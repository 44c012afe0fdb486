package io.tailrace.cdc.processor.mysql.internal.snapshot;

import io.tailrace.cdc.processor.mysql.internal.binlog.Gtid;
import io.tailrace.cdc.processor.mysql.internal.transaction.Mark;
import io.tailrace.cdc.processor.mysql.internal.transaction.Transaction;

/**
 * What a read that starts now is sure to see. The log's position runs ahead of what is committed, so that is
 * {@code gtid_executed}; without GTIDs it is the position, and the read must lock its rows to wait for the rest.
 */
record LowWatermark(Mark mark, boolean byGtid) {
    boolean covers(Transaction commit) {
        Gtid gtid = commit.gtid();
        return (byGtid && gtid != null)
                ? mark.gtids().contains(gtid)
                : commit.before().isBefore(mark);
    }

    boolean needsLocks() {
        return !byGtid;
    }
}
