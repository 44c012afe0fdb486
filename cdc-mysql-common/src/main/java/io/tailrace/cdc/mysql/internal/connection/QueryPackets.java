package io.tailrace.cdc.mysql.internal.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.NativeSession;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.protocol.SocketConnection;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Commands and the messages that answer them, on the streams of a connection that the driver is not using meanwhile. */
final class QueryPackets {
    /** A packet this long is continued by the next. */
    static final int MAX_PAYLOAD = 0xFFFFFF;

    private static final int HEADER_BYTES = 4;
    private static final int BUFFER_BYTES = 16 << 10;
    private static final byte[] QUERY = {3};
    private static final byte[] QUERY_WITH_NO_ATTRIBUTES = {3, 0, 1};
    private static final byte[] PREPARE = {0x16};
    private static final byte EXECUTE = 0x17;
    private static final byte CLOSE = 0x19;

    /** What follows the statement's id: no cursor, and one round. */
    private static final byte[] RUN_ONCE = {0, 1, 0, 0, 0};

    private final NativeSession session;
    private final InputStream in;
    private final OutputStream out;
    private final byte[] header = new byte[HEADER_BYTES];
    private byte sequence;

    QueryPackets(Connection connection) throws SQLException, IOException {
        session = (NativeSession) connection.unwrap(JdbcConnection.class).getSession();
        SocketConnection socket = session.getProtocol().getSocketConnection();
        // The server is silent after its answer, so this buffer takes nothing that is the driver's.
        in = new BufferedInputStream(socket.getMysqlInput(), BUFFER_BYTES);
        out = socket.getMysqlOutput();
    }

    /** Tells whether a message stands between a result's columns and its rows. */
    boolean marksEndOfColumns() {
        return !session.getServerSession().isEOFDeprecated();
    }

    void sendQuery(String sql) throws IOException {
        send(
                session.getServerSession().supportsQueryAttributes() ? QUERY_WITH_NO_ATTRIBUTES : QUERY,
                sql.getBytes(UTF_8));
    }

    void sendPrepare(String sql) throws IOException {
        send(PREPARE, sql.getBytes(UTF_8));
    }

    void sendExecute(int statement) throws IOException {
        send(command(EXECUTE, statement), RUN_ONCE);
    }

    /** The server does not answer this. */
    void sendClose(int statement) throws IOException {
        send(command(CLOSE, statement), new byte[0]);
    }

    private static byte[] command(byte code, int statement) {
        return ByteBuffer.allocate(1 + Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(code)
                .putInt(statement)
                .array();
    }

    private void send(byte[] command, byte[] argument) throws IOException {
        byte[] message = ByteBuffer.allocate(command.length + argument.length)
                .put(command)
                .put(argument)
                .array();
        sequence = 0;
        for (int at = 0; at <= message.length; at += MAX_PAYLOAD) {
            int length = Math.min(MAX_PAYLOAD, message.length - at);
            out.write(new byte[] {(byte) length, (byte) (length >> 8), (byte) (length >> 16), sequence++});
            out.write(message, at, length);
        }
        out.flush();
    }

    byte[] receive() throws IOException {
        byte[] first = packet();
        return first.length < MAX_PAYLOAD ? first : joinedWithRest(first);
    }

    private byte[] joinedWithRest(byte[] first) throws IOException {
        List<byte[]> parts = new ArrayList<>(List.of(first));
        while (parts.get(parts.size() - 1).length == MAX_PAYLOAD) {
            parts.add(packet());
        }
        ByteBuffer message = ByteBuffer.allocate(
                Math.toIntExact(parts.stream().mapToLong(part -> part.length).sum()));
        parts.forEach(message::put);
        return message.array();
    }

    private byte[] packet() throws IOException {
        fill(header);
        byte[] payload = new byte[(header[0] & 0xFF) | (header[1] & 0xFF) << 8 | (header[2] & 0xFF) << 16];
        // This is also how the notice comes that the server has closed an idle connection.
        if (header[3] != sequence++) {
            throw new IOException("the server sent a packet out of turn, as it does when it ends a session");
        }
        fill(payload);
        return payload;
    }

    private void fill(byte[] bytes) throws IOException {
        if (in.readNBytes(bytes, 0, bytes.length) < bytes.length) {
            throw new EOFException("the server closed the connection");
        }
    }
}
