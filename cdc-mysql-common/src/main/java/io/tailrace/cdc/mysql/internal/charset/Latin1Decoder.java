package io.tailrace.cdc.mysql.internal.charset;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;

/** MySQL's latin1 is ISO 8859-1 outside 0x80 to 0x9F, so most text is a plain copy. Every byte converts back. */
final class Latin1Decoder implements Decoder {
    private static final long EACH_BYTE_HIGH_BIT = 0x8080808080808080L;

    private final Decoder table = new TableDecoder("latin1");

    @Override
    public String decode(byte[] bytes, int offset, int length) {
        return needsTable(bytes, offset, offset + length)
                ? table.decode(bytes, offset, length)
                : new String(bytes, offset, length, ISO_8859_1);
    }

    @Override
    public String decodeExactly(byte[] bytes, int offset, int length) {
        return decode(bytes, offset, length);
    }

    /** Looks for the bit pattern 100xxxxx, eight bytes at a time. */
    private static boolean needsTable(byte[] bytes, int start, int end) {
        ByteBuffer words = ByteBuffer.wrap(bytes);
        long found = 0;
        int at = start;
        for (; at <= end - Long.BYTES; at += Long.BYTES) {
            long word = words.getLong(at);
            found |= word & ~(word << 1) & ~(word << 2);
        }
        for (; at < end; at++) {
            if ((bytes[at] & 0xE0) == 0x80) {
                return true;
            }
        }
        return (found & EACH_BYTE_HIGH_BIT) != 0;
    }
}
