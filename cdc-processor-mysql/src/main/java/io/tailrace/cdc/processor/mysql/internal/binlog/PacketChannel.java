package io.tailrace.cdc.processor.mysql.internal.binlog;

import io.tailrace.cdc.CdcException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The client protocol's packets, on a socket that is logged in already. */
final class PacketChannel {
    private static final System.Logger LOG = System.getLogger(PacketChannel.class.getName());
    private static final int HEADER_BYTES = 4;
    private static final int MAX_PAYLOAD = 0xFFFFFF;
    private static final int BUFFER_BYTES = 256 << 10;
    private static final int WAIT_MILLIS = 200;

    private static final int HURRIED_WAIT_MILLIS = 2;

    private final Socket socket;
    private final InputStream in;
    private final OutputStream out;
    private final long timeoutNanos;
    private final ReadBuffer buffer = new ReadBuffer(BUFFER_BYTES);

    /** Counts only time spent waiting here, so that a slow target is not taken for a silent server. */
    private long silentNanos;

    PacketChannel(Socket socket, Duration timeout) throws IOException {
        socket.setSoTimeout(WAIT_MILLIS);
        this.socket = socket;
        in = socket.getInputStream();
        out = socket.getOutputStream();
        timeoutNanos = timeout.toNanos();
    }

    void sendCommand(byte[] payload) throws IOException {
        if (payload.length >= MAX_PAYLOAD) {
            throw new CdcException("The GTID set is over 16 MB. Start from a file and position instead.");
        }
        // The length's fourth byte is the packet's number, 0.
        out.write(ByteBuffer.allocate(HEADER_BYTES + payload.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(payload.length)
                .put(payload)
                .array());
        out.flush();
    }

    void hurry(boolean on) throws IOException {
        socket.setSoTimeout(on ? HURRIED_WAIT_MILLIS : WAIT_MILLIS);
    }

    /** Closing a TLS socket waits for a last byte as long as a read would. */
    void stopWaiting() {
        try {
            socket.setSoTimeout(1);
        } catch (IOException e) {
            LOG.log(System.Logger.Level.DEBUG, "The socket is closed already.", e);
        }
    }

    boolean isQuiet() {
        return silentNanos > 0;
    }

    boolean hasBuffered() {
        return buffer.available() >= bytesNeeded();
    }

    /** Returns the next message, valid until the next call; null if it did not come whole within a moment. */
    @Nullable
    ByteReader receive() throws IOException {
        if (!hasBuffered()) {
            waitForMore();
            if (!hasBuffered()) {
                return null;
            }
        }
        byte[] data = buffer.data();
        int length = payloadLength();
        int start = buffer.take(HEADER_BYTES + length) + HEADER_BYTES;
        int end = start + length;
        while (length == MAX_PAYLOAD) {
            // A long message goes on in further packets. Their headers are squeezed out in place.
            length = payloadLength();
            if (buffer.available() < HEADER_BYTES + length) {
                throw new IOException("a packet is longer than its event");
            }
            System.arraycopy(data, buffer.take(HEADER_BYTES + length) + HEADER_BYTES, data, end, length);
            end += length;
        }
        return new ByteReader(data, start, end);
    }

    private void waitForMore() throws IOException {
        long began = System.nanoTime();
        try {
            long needed = bytesNeeded();
            if (needed > Event.MAX_BYTES) {
                throw new IOException("an event claims to be over 1 GB");
            }
            if (!buffer.readMore(in, (int) needed)) {
                throw new EOFException("the server closed it");
            }
            silentNanos = 0;
        } catch (SocketTimeoutException e) {
            silentNanos += System.nanoTime() - began;
            if (silentNanos > timeoutNanos) {
                throw new IOException("not even a heartbeat came within read_timeout", e);
            }
        }
    }

    private int payloadLength() {
        return (int) ByteReader.littleEndian(buffer.data(), buffer.start(), 3);
    }

    private long bytesNeeded() {
        if (buffer.available() < HEADER_BYTES) {
            return HEADER_BYTES;
        }
        int length = payloadLength();
        if (length < MAX_PAYLOAD) {
            return (long) HEADER_BYTES + length;
        }
        // Only an event is this long, and after one status byte it states its own size.
        int event = HEADER_BYTES + 1;
        if (buffer.available() < event + Event.HEADER_BYTES) {
            return (long) event + Event.HEADER_BYTES;
        }
        long size = ByteReader.littleEndian(buffer.data(), buffer.start() + event + Event.SIZE_OFFSET, 4);
        long message = Math.max(1 + size, MAX_PAYLOAD);
        return message + HEADER_BYTES * (message / MAX_PAYLOAD + 1);
    }
}
