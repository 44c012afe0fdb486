package io.tailrace.cdc.target.mysql.internal;

import io.tailrace.cdc.TableName;
import io.tailrace.cdc.mysql.internal.sql.Quoting;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table as the replica has it.
 *
 * @param columns by name in lower case, since the server ignores the case
 * @param uniqueKeys the names in each, in lower case
 * @param zoned the stored generated columns that may depend on the time zone
 */
record TargetTable(
        Map<String, TargetColumn> columns,
        List<Set<String>> uniqueKeys,
        String engine,
        List<String> triggers,
        Set<String> zoned) {
    /** Returns null if there is no such table. */
    static @Nullable TargetTable load(Session session, TableName name) throws SQLException {
        TableName stored = session.stored(name);
        String where =
                " WHERE table_schema = " + Sql.text(stored.schema()) + " AND table_name = " + Sql.text(stored.table());
        List<List<String>> engine =
                session.rows("SELECT IFNULL(engine, 'a view') FROM information_schema.tables" + where);
        if (engine.isEmpty()) {
            return null;
        }
        Map<String, TargetColumn> columns = new LinkedHashMap<>();
        // What an expression that depends on the time zone holds one of.
        List<String> zoneWords = new ArrayList<>(List.of("unix_timestamp(", "from_unixtime("));
        Set<String> zoned = new HashSet<>();
        for (List<String> row :
                session.rows("SELECT column_name, data_type, NULLIF(character_set_name, 'binary'), collation_name,"
                        + " COALESCE(numeric_scale, datetime_precision, -1), generation_expression <> '', extra,"
                        + " IFNULL(character_maximum_length, 0)" + " FROM information_schema.columns" + where
                        + " ORDER BY ordinal_position")) {
            if (row.get(1).equals("timestamp")) {
                zoneWords.add(Quoting.identifier(folded(row.get(0))));
            }
            int scale = Integer.parseInt(row.get(4));
            columns.put(
                    folded(row.get(0)),
                    new TargetColumn(
                            row.get(0),
                            row.get(1),
                            row.get(2),
                            row.get(3),
                            Long.parseLong(row.get(7)),
                            scale,
                            row.get(5).equals("1"),
                            row.get(6).contains("on update")));
        }
        Predicate<String> usesZone = expression -> zoneWords.stream().anyMatch(folded(expression)::contains);
        if (columns.values().stream().anyMatch(TargetColumn::generated)) {
            for (List<String> row :
                    session.rows("SELECT column_name, generation_expression, extra FROM information_schema.columns"
                            + where + " AND generation_expression <> '' ORDER BY ordinal_position")) {
                if (usesZone.test(row.get(1))) {
                    zoneWords.add(Quoting.identifier(folded(row.get(0))));
                    if (row.get(2).contains("STORED")) {
                        zoned.add(row.get(0));
                    }
                }
            }
        }
        Map<String, Set<String>> keys = new HashMap<>();
        session.rows("SELECT index_name, column_name FROM information_schema.statistics" + where
                        + " AND non_unique = 0")
                .forEach(row ->
                        keys.computeIfAbsent(row.get(0), key -> new HashSet<>()).add(folded(row.get(1))));
        List<String> triggers = session
                .rows("SELECT trigger_name FROM information_schema.triggers WHERE event_object_schema = "
                        + Sql.text(stored.schema()) + " AND event_object_table = " + Sql.text(stored.table()))
                .stream()
                .map(row -> row.get(0))
                .toList();
        return new TargetTable(
                columns, List.copyOf(keys.values()), engine.get(0).get(0), triggers, zoned);
    }

    static String folded(String column) {
        return column.toLowerCase(Locale.ROOT);
    }

    @Nullable
    TargetColumn column(String name) {
        return columns.get(folded(name));
    }

    boolean isUniqueOn(List<String> names) {
        return uniqueKeys.contains(names.stream().map(TargetTable::folded).collect(Collectors.toSet()));
    }
}
