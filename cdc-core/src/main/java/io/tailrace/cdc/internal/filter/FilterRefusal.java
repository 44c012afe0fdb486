package io.tailrace.cdc.internal.filter;

import io.tailrace.cdc.CdcException;
import io.tailrace.cdc.DdlEvent;

/** Says that a filter cannot hold for a schema change, and how to go on. */
public final class FilterRefusal extends CdcException {
    /** The cause is one or more sentences. */
    public FilterRefusal(DdlEvent event, String cause) {
        super(cause + " To go on without this statement, mend the targets by hand and add \"" + transactionOf(event)
                + "\" to the source's 'skip_transactions'.");
    }

    private static String transactionOf(DdlEvent event) {
        return event.globalId() != null
                ? event.globalId()
                : event.settings().getOrDefault("transaction_id", event.id());
    }
}
