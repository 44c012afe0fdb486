package io.tailrace.cdc.mysql.internal.charset;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * ucs2, utf16, utf16le and utf32. Java's own decoders will not do: they drop a byte order mark from UTF-32, and join
 * two surrogates that ucs2 and utf32 keep apart.
 */
final class WideDecoder implements Decoder {
    private final int unitSize;
    private final ByteOrder order;
    private final boolean joinsSurrogates;

    private WideDecoder(int unitSize, ByteOrder order, boolean joinsSurrogates) {
        this.unitSize = unitSize;
        this.order = order;
        this.joinsSurrogates = joinsSurrogates;
    }

    static WideDecoder ucs2() {
        return new WideDecoder(Character.BYTES, ByteOrder.BIG_ENDIAN, false);
    }

    static WideDecoder utf16(ByteOrder order) {
        return new WideDecoder(Character.BYTES, order, true);
    }

    static WideDecoder utf32() {
        return new WideDecoder(Integer.BYTES, ByteOrder.BIG_ENDIAN, false);
    }

    @Override
    public String decode(byte[] bytes, int offset, int length) {
        StringBuilder text = new StringBuilder(length / unitSize);
        append(bytes, offset, length, text);
        return text.toString();
    }

    @Override
    public @Nullable String decodeExactly(byte[] bytes, int offset, int length) {
        StringBuilder text = new StringBuilder(length / unitSize);
        return append(bytes, offset, length, text) ? text.toString() : null;
    }

    /** Returns whether nothing had to be replaced. */
    private boolean append(byte[] bytes, int offset, int length, StringBuilder text) {
        ByteBuffer units = ByteBuffer.wrap(bytes, offset, length).order(order);
        boolean exact = true;
        while (units.remaining() >= unitSize) {
            int codePoint = next(units);
            boolean surrogate = codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
            if (surrogate || !Character.isValidCodePoint(codePoint)) {
                codePoint = REPLACEMENT;
                exact = false;
            }
            text.appendCodePoint(codePoint);
        }
        if (units.hasRemaining()) {
            text.append(REPLACEMENT);
            return false;
        }
        return exact;
    }

    private int next(ByteBuffer units) {
        if (unitSize == Integer.BYTES) {
            return units.getInt();
        }
        char unit = units.getChar();
        boolean startsPair = joinsSurrogates
                && units.remaining() >= unitSize
                && Character.isSurrogatePair(unit, units.getChar(units.position()));
        return startsPair ? Character.toCodePoint(unit, units.getChar()) : unit;
    }
}
