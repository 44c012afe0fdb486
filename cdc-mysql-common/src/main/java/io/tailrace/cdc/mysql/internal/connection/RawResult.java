package io.tailrace.cdc.mysql.internal.connection;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query, one at a time and as the server's bytes. The driver's result sets lock, search and copy for each value.
 * The connection can do nothing else until this has ended or is closed.
 */
public final class RawResult implements AutoCloseable {
    private static final byte OK = 0x00;
    private static final byte END = (byte) 0xFE;
    private static final byte ERROR = (byte) 0xFF;

    /** A column's catalog, schema, table and the table's true name. */
    private static final int VALUES_BEFORE_LABEL = 4;

    private static final String LINK_FAILURE = "08S01";

    private final Connection connection;
    private final QueryPackets packets;
    private final List<String> labels = new ArrayList<>();
    private boolean ended;

    /** Sends the statement, and waits for its answer to begin. */
    public RawResult(Connection connection, String sql) throws SQLException {
        this.connection = connection;
        try {
            packets = new QueryPackets(connection);
            packets.send(sql);
            readColumns();
        } catch (IOException | UncheckedIOException e) {
            throw lost(e);
        }
    }

    /** Runs a statement whose rows do not matter. */
    public static void execute(Connection connection, String sql) throws SQLException {
        new RawResult(connection, sql).close();
    }

    private void readColumns() throws IOException, SQLException {
        byte[] first = receive();
        ended = first[0] == OK;
        for (int columns = new Message(first).length(); columns > 0; columns--) {
            labels.add(Objects.requireNonNullElse(
                    new Message(receive()).skipValues(VALUES_BEFORE_LABEL).text(), ""));
        }
        if (!ended && packets.marksEndOfColumns()) {
            receive();
        }
    }

    public List<String> labels() {
        return labels;
    }

    /** Returns the next row, for a {@link Message} to read; null at the end. */
    public byte @Nullable [] next() throws SQLException {
        if (ended) {
            return null;
        }
        try {
            byte[] message = receive();
            // A row starts with the same byte if its first value has 16 MB.
            ended = message[0] == END && message.length < QueryPackets.MAX_PAYLOAD;
            return ended ? null : message;
        } catch (IOException | UncheckedIOException e) {
            throw lost(e);
        }
    }

    public boolean hasEnded() {
        return ended;
    }

    private byte[] receive() throws IOException, SQLException {
        byte[] message = packets.receive();
        if (message.length == 0) {
            throw new IOException("the server sent an empty message");
        } else if (message[0] == ERROR) {
            ended = true;
            throw refusal(new Message(message));
        }
        return message;
    }

    private static SQLException refusal(Message error) {
        error.skip(1);
        int code = (int) error.number(2);
        String state = error.text("#HY000".length()).substring(1);
        return new SQLException(error.text(error.remaining()), state, code);
    }

    /** The rest of the answer may still come, so the connection is of no more use. */
    private SQLException lost(Exception cause) throws SQLException {
        ended = true;
        connection.abort(Runnable::run);
        return new SQLException("Lost the connection: " + cause.getMessage(), LINK_FAILURE, cause);
    }

    /** Reads and drops the rows that remain. To give up a big result at once, abort the connection. */
    @Override
    public void close() throws SQLException {
        while (!ended && !connection.isClosed()) {
            next();
        }
    }
}
