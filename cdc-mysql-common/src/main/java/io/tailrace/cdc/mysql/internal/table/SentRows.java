package io.tailrace.cdc.mysql.internal.table;

import io.tailrace.cdc.Row;
import io.tailrace.cdc.mysql.internal.connection.Message;
import io.tailrace.cdc.mysql.internal.connection.RawResult;
import io.tailrace.cdc.mysql.internal.connection.ValueDecoder;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rows as the server sent them. Another thread can decode them, while the connection fetches the next. */
public final class SentRows {
    private static final int HEAP_PER_VALUE = 40;
    private static final int HEAP_PER_SENT_BYTE = 2;

    private final TableDefinition table;
    private final Deque<byte[]> rows = new ArrayDeque<>();
    private final int size;
    private long heapBytes;

    /** Takes at most this many rows, and none after the one that reaches this much heap. None only at the end. */
    SentRows(TableDefinition table, RawResult result, int maxRows, long maxBytes) throws SQLException {
        if (maxRows < 1) {
            throw new IllegalArgumentException("maxRows must be positive.");
        }
        this.table = table;
        long heapPerRow = (long) HEAP_PER_VALUE * table.columns().size();
        while (rows.isEmpty() || (rows.size() < maxRows && heapBytes < maxBytes)) {
            byte[] row = result.next();
            if (row == null) {
                break;
            }
            rows.add(row);
            heapBytes += heapPerRow + (long) HEAP_PER_SENT_BYTE * row.length;
        }
        size = rows.size();
    }

    public int size() {
        return size;
    }

    /** Returns roughly what they will take when decoded. */
    long heapBytes() {
        return heapBytes;
    }

    /** Returns the bytes of a value of the last row, which must not be NULL. */
    byte[] ofLast(int column) {
        return Objects.requireNonNull(
                new Message(rows.getLast()).skipValues(column).bytes());
    }

    /** Works once: each row's bytes are let go as it is decoded, so that big rows are not held twice. */
    public List<Row> decode() {
        if (rows.size() < size) {
            throw new IllegalStateException("These rows were decoded before.");
        }
        ValueDecoder[] decoders =
                table.columns().stream().map(SelectedColumn::decoder).toArray(ValueDecoder[]::new);
        @Nullable Object[] values = new Object[decoders.length];
        List<Row> decoded = new ArrayList<>(size);
        while (!rows.isEmpty()) {
            decoded.add(decode(new Message(rows.removeFirst()), decoders, values));
        }
        return decoded;
    }

    private Row decode(Message row, ValueDecoder[] decoders, @Nullable Object[] values) {
        for (int i = 0; i < values.length; i++) {
            values[i] = row.value(decoders[i]);
        }
        return Row.of(table.schema(), values);
    }
}
