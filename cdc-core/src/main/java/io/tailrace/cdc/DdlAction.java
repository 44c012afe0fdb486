package io.tailrace.cdc;

/** What a schema change does, as its JSON says it. {@link DdlKind} is finer. */
public enum DdlAction {
    CREATE_SCHEMA,
    DROP_SCHEMA,
    CREATE_TABLE,
    ALTER_TABLE,
    DROP_TABLE,
    OTHER
}
