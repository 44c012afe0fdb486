package io.tailrace.cdc.target.mysql.internal;

import static java.util.Objects.requireNonNull;

import io.tailrace.cdc.ChangeRecord;
import io.tailrace.cdc.Column;
import io.tailrace.cdc.EventType;
import io.tailrace.cdc.Row;
import io.tailrace.cdc.TableSchema;
import io.tailrace.cdc.mysql.internal.sql.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** How records of one layout go into the replica's table. All that depends on the two layouts is worked out once, here. */
final class Mapping {
    /** A column on both sides. {@code index} is its place in the record. */
    record Field(int index, Column source, TargetColumn target) {}

    private final TableSchema schema;
    private final String quotedName;
    private final List<Field> written = new ArrayList<>();
    private final List<Field> key = new ArrayList<>();
    private final List<Field> cascadingOnUpdate = new ArrayList<>();
    private final List<String> alterable = new ArrayList<>();
    private final List<Field> rounding = new ArrayList<>();
    private final List<Field> zoned = new ArrayList<>();
    private final CascadingKeys cascades;
    private final boolean cascadesOnDelete;
    private final boolean stamped;
    private final boolean hasOwnColumns;
    private final boolean folds;

    /** The table must have every column of the schema. */
    Mapping(TableSchema schema, TargetTable table, CascadingKeys cascades, boolean stamped) {
        this.schema = schema;
        this.stamped = stamped;
        this.cascades = cascades;
        quotedName = Quoting.table(schema.name());
        List<Field> fields = new ArrayList<>();
        for (Column source : schema.columns()) {
            Field field = new Field(fields.size(), source, requireNonNull(table.column(source.name())));
            fields.add(field);
            if (!field.target().generated()) {
                written.add(field);
                if (field.target().mayAlter(source)) {
                    alterable.add(source.name());
                } else if (field.target().roundsApproximates()) {
                    rounding.add(field);
                }
            }
            if (table.zoned().contains(field.target().name())) {
                zoned.add(field);
            }
            if (cascades.cascadeOnUpdateOf(schema.name(), source.name())) {
                cascadingOnUpdate.add(field);
            }
        }
        schema.primaryKey().forEach(name -> key.add(fields.get(schema.indexOf(name))));
        cascadesOnDelete = cascades.cascadeOnDeleteFrom(schema.name());
        hasOwnColumns = table.columns().size() > fields.size() + (stamped ? 1 : 0);
        folds = alterable.isEmpty()
                && (key.isEmpty() || (table.isUniqueOn(schema.primaryKey()) && written.containsAll(key)));
    }

    TableSchema schema() {
        return schema;
    }

    String quotedName() {
        return quotedName;
    }

    /** Returns all but the generated columns. */
    List<Field> written() {
        return written;
    }

    /** Returns those of {@link #written()} that the row has. */
    List<Field> writtenOf(Row row) {
        return hasAll(row, written)
                ? written
                : written.stream().filter(field -> row.isPresent(field.index())).toList();
    }

    List<Field> key() {
        return key;
    }

    /** Returns the stored generated columns that may depend on the time zone. */
    List<Field> zoned() {
        return zoned;
    }

    boolean hasTimestamp() {
        return written.stream().anyMatch(field -> field.target().type().equals("timestamp"));
    }

    boolean isStamped() {
        return stamped;
    }

    /** Tells whether the table has columns that only the user knows of. */
    boolean hasOwnColumns() {
        return hasOwnColumns;
    }

    /** Returns the columns whose type may not hold the row's values, so that it must be read back. */
    List<String> alterable(Row row) {
        List<String> names = new ArrayList<>(alterable);
        rounding.stream()
                .filter(field -> field.target().wouldRound(row.valueAt(field.index())))
                .forEach(field -> names.add(field.source().name()));
        return names;
    }

    /** Returns the row that tells which one an update or delete means. */
    static Row oldRow(ChangeRecord record) {
        return record.before() != null ? record.before() : record.record();
    }

    /** Tells whether the change may reach other rows through a foreign key, as it did in the source. */
    boolean cascades(ChangeRecord record) {
        boolean reaches =
                record.eventType() == EventType.DELETE ? cascadesOnDelete : changesAny(record, cascadingOnUpdate);
        return reaches
                && !record.settings().containsKey("cascades_logged")
                && !"0".equals(record.settings().get("foreign_key_checks"));
    }

    CascadingKeys cascadingKeys() {
        return cascades;
    }

    /** Returns the columns whose new values in this update must cascade. */
    List<Field> cascadingIn(ChangeRecord update) {
        return cascadingOnUpdate.stream()
                .filter(field -> changesAny(update, List.of(field)))
                .toList();
    }

    /** Tells whether the record's effect can be merged with that of others. */
    boolean folds(ChangeRecord record) {
        if (!folds || (!rounding.isEmpty() && !alterable(record.record()).isEmpty())) {
            return false;
        }
        if (!zoned.isEmpty() && record.eventType() != EventType.DELETE) {
            return false;
        }
        if (key.isEmpty()) {
            return record.eventType() == EventType.INSERT;
        }
        if (record.eventType() != EventType.UPDATE) {
            return hasAll(record.record(), key);
        }
        // Folding makes a key change a delete and an insert, which would reset the user's own columns.
        return hasAll(record.record(), written)
                && hasAll(oldRow(record), key)
                && !cascades(record)
                && !(hasOwnColumns && changesKey(record));
    }

    boolean changesKey(ChangeRecord record) {
        return changesAny(record, key);
    }

    private static boolean changesAny(ChangeRecord record, List<Field> fields) {
        Row before = record.before();
        if (before == null) {
            return false;
        }
        for (Field field : fields) {
            int index = field.index();
            if (record.record().isPresent(index)
                    && !(before.isPresent(index)
                            && Objects.deepEquals(
                                    before.valueAt(index), record.record().valueAt(index)))) {
                return true;
            }
        }
        return false;
    }

    static boolean hasAll(Row row, List<Field> fields) {
        for (Field field : fields) {
            if (!row.isPresent(field.index())) {
                return false;
            }
        }
        return true;
    }
}
