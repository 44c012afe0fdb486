package io.tailrace.cdc.json;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import io.tailrace.cdc.TableSchema;
import java.util.List;

/** The parts of a line that are the same for all rows of one table layout, encoded once. */
final class TableFragments {
    private final SerializableString heading;
    private final SerializableString[] firstKeys;
    private final SerializableString[] laterKeys;

    TableFragments(TableSchema schema) {
        heading = new SerializedString(",\"primary_key\":" + primaryKey(schema.primaryKey())
                + ",\"schema_name\":" + Escapes.quote(schema.name().schema())
                + ",\"table_name\":" + Escapes.quote(schema.name().table())
                + ",\"record\":");
        firstKeys = new SerializableString[schema.columns().size()];
        laterKeys = new SerializableString[firstKeys.length];
        for (int i = 0; i < firstKeys.length; i++) {
            String key = Escapes.quote(schema.columns().get(i).name()) + ":";
            firstKeys[i] = new SerializedString(key);
            laterKeys[i] = new SerializedString("," + key);
        }
    }

    /** Returns all between the value of {@code position} and that of {@code record}. */
    SerializableString heading() {
        return heading;
    }

    int columnCount() {
        return firstKeys.length;
    }

    /** Returns all between the previous value, if any, and this column's. */
    SerializableString key(int column, boolean first) {
        return first ? firstKeys[column] : laterKeys[column];
    }

    private static String primaryKey(List<String> columns) {
        return columns.size() == 1
                ? Escapes.quote(columns.get(0))
                : columns.stream().map(Escapes::quote).collect(joining(",", "[", "]"));
    }
}
