package io.tailrace.cdc.internal;

import io.tailrace.cdc.ChangeRecord;
import io.tailrace.cdc.DdlEvent;

/** One link of the chain that carries a transaction from the processor, through the filters, to the targets. */
interface Stage {
    void record(ChangeRecord record);

    void ddl(DdlEvent event);

    /** Takes the transaction's GLOBAL record, after its last change. */
    void summary(ChangeRecord summary);

    /** Passes on all that is held back: the transaction is at its end. */
    void endTransaction();

    /** Releases what this stage and those after it hold. */
    void close();
}
