package io.tailrace.cdc.mysql.internal.table;

import io.tailrace.cdc.Row;
import io.tailrace.cdc.mysql.internal.connection.RawResult;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The rows of one query, a part at a time. Its connection can do nothing else until this is closed. */
public final class RowStream implements AutoCloseable {
    private final TableDefinition table;
    private final RawResult result;

    RowStream(Connection connection, TableDefinition table, String sql) throws SQLException {
        this.table = table;
        result = RawResult.preferBinary(connection, sql);
    }

    /** Returns at most this many rows, and none after the one that reaches this much heap. Empty only at the end. */
    public List<Row> next(int maxRows, long maxBytes) throws SQLException {
        return receive(maxRows, maxBytes).decode();
    }

    SentRows receive(int maxRows, long maxBytes) throws SQLException {
        return new SentRows(table, result, maxRows, maxBytes);
    }

    boolean hasEnded() {
        return result.hasEnded();
    }

    /** Reads and drops the rows that remain. To give up a big table at once, abort the connection. */
    @Override
    public void close() throws SQLException {
        result.close();
    }
}
