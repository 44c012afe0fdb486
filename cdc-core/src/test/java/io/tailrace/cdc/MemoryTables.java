package io.tailrace.cdc;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Tables in memory, which are scanned a hundred rows at a time. */
final class MemoryTables implements StoredTables {
    private final Map<TableName, TableSchema> schemas = new LinkedHashMap<>();
    private final Map<TableName, List<Row>> rows = new HashMap<>();

    /** Runs when a scan has taken its rows, with the number of scans so far. */
    Consumer<Integer> afterScan = count -> {};

    int scans;

    void put(TableSchema schema, List<Row> content) {
        schemas.put(schema.name(), schema);
        rows.put(schema.name(), content);
    }

    void put(Row... content) {
        put(content[0].schema(), List.of(content));
    }

    @Override
    public List<TableName> list() {
        return List.copyOf(schemas.keySet());
    }

    @Override
    public Optional<TableSchema> schema(TableName table) {
        return Optional.ofNullable(schemas.get(table));
    }

    @Override
    public Scan scan(TableSchema expected) {
        Iterator<Row> left = rows.get(expected.name()).iterator();
        afterScan.accept(++scans);
        return () -> {
            List<Row> chunk = new ArrayList<>();
            while (left.hasNext() && chunk.size() < 100) {
                chunk.add(left.next());
            }
            return chunk;
        };
    }
}
