package io.tailrace.cdc.testkit;

import io.tailrace.cdc.TableName;
import java.util.Collection;
import java.util.Map;

/** The {@link TargetContract} of a target that keeps tables equal to the source's. */
public non-sealed interface TableTargetContract extends TargetContract {
    /**
     * Returns the table's rows as a reader sees them, in any order, by the source's column names. Values are compared as
     * text, and a missing column counts as NULL. It may be called while a target is open.
     */
    Collection<? extends Map<String, ?>> readRows(TableName table) throws Exception;
}
