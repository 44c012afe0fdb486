package io.tailrace.cdc;

import static java.util.Objects.requireNonNull;

/** A table and its schema, spelled exactly as the source spells them. */
public record TableName(String schema, String table) {
    public TableName {
        requireNonNull(schema, "schema");
        requireNonNull(table, "table");
    }

    /** Returns {@code schema.table}, for people to read. It is not quoted for SQL. */
    @Override
    public String toString() {
        return schema + "." + table;
    }
}
