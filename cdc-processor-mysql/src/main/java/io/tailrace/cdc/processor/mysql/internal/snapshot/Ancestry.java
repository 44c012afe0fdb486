package io.tailrace.cdc.processor.mysql.internal.snapshot;

import io.tailrace.cdc.ChangeRecord;
import io.tailrace.cdc.EventType;
import io.tailrace.cdc.Row;
import io.tailrace.cdc.TableCopies;
import io.tailrace.cdc.TableName;
import io.tailrace.cdc.processor.mysql.internal.source.Capture;
import io.tailrace.cdc.processor.mysql.internal.source.CascadingKey;
import io.tailrace.cdc.processor.mysql.internal.source.ServerSession;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** The cascading foreign keys whose effects the server does not log. A copy must not miss what they do. */
final class Ancestry {
    private final Map<TableName, Set<TableName>> parents = new HashMap<>();
    private final Map<TableName, Set<String>> referencedColumns = new HashMap<>();

    Ancestry(ServerSession session, Capture capture) {
        for (CascadingKey key : CascadingKey.unloggedOn(session)) {
            if (capture.includes(key.child()) && capture.includes(key.parent())) {
                parents.computeIfAbsent(key.child(), child -> new HashSet<>()).add(key.parent());
                referencedColumns.put(key.parent(), new HashSet<>());
            }
        }
        if (!parents.isEmpty()) {
            for (List<String> row : session.rows(
                    "SELECT DISTINCT referenced_table_schema, referenced_table_name, LOWER(referenced_column_name)"
                            + " FROM information_schema.key_column_usage WHERE referenced_table_name IS NOT NULL")) {
                referencedColumns
                        .getOrDefault(new TableName(row.get(0), row.get(1)), new HashSet<>())
                        .add(row.get(2));
            }
        }
    }

    /** A target that lacks part of a parent cannot cascade from it, so the child's copy must come after the parent's. */
    void restartChildren(TableCopies copies) {
        boolean changed = true;
        while (changed) {
            changed = false;
            for (Map.Entry<TableName, Set<TableName>> child : parents.entrySet()) {
                for (TableName parent : child.getValue()) {
                    changed |= copies.restartAfter(child.getKey(), parent);
                }
            }
        }
    }

    boolean isParent(TableName table) {
        return referencedColumns.containsKey(table);
    }

    Set<TableName> ancestorsOf(TableName table) {
        Set<TableName> ancestors = new HashSet<>();
        Deque<TableName> unvisited = new ArrayDeque<>(List.of(table));
        while (!unvisited.isEmpty()) {
            parents.getOrDefault(unvisited.pop(), Set.of()).stream()
                    .filter(ancestors::add)
                    .forEach(unvisited::push);
        }
        return ancestors;
    }

    /** Returns the tables that are both ancestor and descendant of this one; itself too, unless there are none. */
    Set<TableName> cycleOf(TableName table) {
        return ancestorsOf(table).stream()
                .filter(ancestor -> ancestorsOf(ancestor).contains(table))
                .collect(Collectors.toSet());
    }

    /** Tells whether the change may have reached rows of the table's descendants. */
    boolean cascades(ChangeRecord record) {
        Set<String> referenced = referencedColumns.get(record.record().schema().name());
        Row before = record.before();
        if (referenced == null || before == null) {
            return referenced != null && record.eventType() == EventType.DELETE;
        }
        return record.record().entrySet().stream()
                .filter(column -> referenced.contains(column.getKey().toLowerCase(Locale.ROOT)))
                .anyMatch(column -> !before.containsKey(column.getKey())
                        || !Objects.deepEquals(before.get(column.getKey()), column.getValue()));
    }
}
