package io.tailrace.cdc.mysql.internal.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Reads one message of a query's answer, such as a row, from value to value. */
final class Message {
    private static final byte NULL = (byte) 0xFB;
    private static final int TWO_BYTE_LENGTH = 0xFC;
    private static final int THREE_BYTE_LENGTH = 0xFD;

    private final byte[] data;
    private int position;

    Message(byte[] data) {
        this.data = data;
    }

    /** Returns the next value; null for NULL. */
    @Nullable
    Object value(ValueDecoder decoder) {
        if (position < data.length && data[position] == NULL) {
            position++;
            return null;
        }
        int length = length();
        return decoder.decode(data, skip(length), length);
    }

    @Nullable
    String text() {
        return (String) value((bytes, at, length) -> new String(bytes, at, length, UTF_8));
    }

    Message skipValues(int count) {
        for (int i = 0; i < count; i++) {
            value((bytes, at, length) -> bytes);
        }
        return this;
    }

    /** Reads text that has no length before it. */
    String text(int length) {
        return new String(data, skip(length), length, UTF_8);
    }

    int remaining() {
        return data.length - position;
    }

    /** Reads a number that is as wide as it needs to be. */
    int length() {
        int first = data[skip(1)] & 0xFF;
        if (first < TWO_BYTE_LENGTH) {
            return first;
        }
        long length = number(first == TWO_BYTE_LENGTH ? 2 : first == THREE_BYTE_LENGTH ? 3 : Long.BYTES);
        if (length < 0 || length > Integer.MAX_VALUE) {
            throw malformed();
        }
        return (int) length;
    }

    long number(int bytes) {
        int start = skip(bytes);
        long number = 0;
        for (int i = bytes - 1; i >= 0; i--) {
            number = number << 8 | (data[start + i] & 0xFF);
        }
        return number;
    }

    /** Returns where the skipped bytes start. */
    int skip(int bytes) {
        if (bytes > remaining()) {
            throw malformed();
        }
        position += bytes;
        return position - bytes;
    }

    private static UncheckedIOException malformed() {
        return new UncheckedIOException(new IOException("a value in the server's answer is longer than its message"));
    }
}
