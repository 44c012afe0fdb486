package io.tailrace.cdc.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tailrace.cdc.ChangeBatch;
import io.tailrace.cdc.ChangeRecord;
import io.tailrace.cdc.Column;
import io.tailrace.cdc.ColumnType;
import io.tailrace.cdc.DdlEvent;
import io.tailrace.cdc.DdlKind;
import io.tailrace.cdc.EventType;
import io.tailrace.cdc.Row;
import io.tailrace.cdc.TableName;
import io.tailrace.cdc.TableSchema;
import java.util.List;

/** Small events for tests. */
final class Events {
    static final TableName ITEMS = new TableName("shop", "items");
    static final DdlEvent DROP = DdlEvent.builder(DdlKind.DROP_TABLE)
            .changedTables(List.of(ITEMS))
            .service("shop")
            .statement("DROP TABLE\nitems")
            .globalId("g:8")
            .eventTimestamp(1700000000)
            .source("binlog.000001")
            .position(900)
            .build();

    private Events() {}

    /** Returns an INSERT of a row whose only column is {@code v}. */
    static ChangeRecord holding(ColumnType type, Object value) {
        TableSchema schema = TableSchema.of(ITEMS, List.of(Column.of("v", type)), List.of());
        return ChangeRecord.builder(EventType.INSERT)
                .record(Row.of(schema, value))
                .build();
    }

    static ChangeRecord insert(long id) {
        return holding(ColumnType.INTEGER, id);
    }

    static ChangeBatch batch(long... ids) {
        ChangeBatch.Builder batch = ChangeBatch.builder();
        for (long id : ids) {
            batch.add(insert(id));
        }
        return batch.endTransaction().build();
    }

    static String json(ChangeRecord record) {
        return new String(new JsonEventWriter().toBytes(record), UTF_8);
    }

    static String json(DdlEvent event) {
        return new String(new JsonEventWriter().toBytes(event), UTF_8);
    }

    static String lines(long... ids) {
        StringBuilder lines = new StringBuilder();
        batch(ids).forEach(record -> lines.append(json(record)).append('\n'));
        return lines.toString();
    }
}
