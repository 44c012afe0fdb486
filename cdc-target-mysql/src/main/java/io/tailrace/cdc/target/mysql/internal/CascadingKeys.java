package io.tailrace.cdc.target.mysql.internal;

import io.tailrace.cdc.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The replica's foreign keys that change child rows. Those changes may be missing from the log, and must happen here. */
final class CascadingKeys {
    private record Part(TableName child, String parentColumn, boolean onDelete, boolean onUpdate) {}

    private final Session session;
    private final Map<TableName, List<Part>> byParent = new HashMap<>();

    private CascadingKeys(Session session) {
        this.session = session;
    }

    static CascadingKeys load(Session session) throws SQLException {
        CascadingKeys keys = new CascadingKeys(session);
        // A join of these two views takes time in the square of their size.
        Map<List<String>, List<String>> rules = new HashMap<>();
        session
                .rows("SELECT constraint_schema, table_name, constraint_name, delete_rule IN ('CASCADE', 'SET NULL'),"
                        + " update_rule IN ('CASCADE', 'SET NULL') FROM information_schema.referential_constraints")
                .stream()
                .filter(row -> row.subList(3, 5).contains("1"))
                .forEach(row -> rules.put(row.subList(0, 3), row.subList(3, 5)));
        if (rules.isEmpty()) {
            return keys;
        }
        for (List<String> row :
                session.rows("SELECT constraint_schema, table_name, constraint_name, referenced_table_schema,"
                        + " referenced_table_name, referenced_column_name FROM information_schema.key_column_usage"
                        + " WHERE referenced_table_name IS NOT NULL")) {
            List<String> rule = rules.get(row.subList(0, 3));
            if (rule != null) {
                TableName child = session.stored(new TableName(row.get(0), row.get(1)));
                keys.byParent
                        .computeIfAbsent(
                                session.stored(new TableName(row.get(3), row.get(4))), parent -> new ArrayList<>())
                        .add(new Part(
                                child,
                                TargetTable.folded(row.get(5)),
                                rule.get(0).equals("1"),
                                rule.get(1).equals("1")));
            }
        }
        return keys;
    }

    boolean link(TableName child, TableName parent) {
        return partsOf(parent).anyMatch(part -> part.child().equals(session.stored(child)));
    }

    boolean cascadeOnDeleteFrom(TableName parent) {
        return partsOf(parent).anyMatch(Part::onDelete);
    }

    boolean cascadeOnUpdateOf(TableName parent, String column) {
        return partsOf(parent)
                .anyMatch(part -> part.onUpdate() && part.parentColumn().equals(TargetTable.folded(column)));
    }

    private Stream<Part> partsOf(TableName parent) {
        return byParent.getOrDefault(session.stored(parent), List.of()).stream();
    }
}
