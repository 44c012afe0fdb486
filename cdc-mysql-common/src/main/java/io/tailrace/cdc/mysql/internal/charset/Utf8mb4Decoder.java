package io.tailrace.cdc.mysql.internal.charset;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The server sends utf8mb4 as it is stored, even surrogates that were copied in from a ucs2 column. */
final class Utf8mb4Decoder implements Decoder {
    @Override
    public String decode(byte[] bytes, int offset, int length) {
        return new String(bytes, offset, length, UTF_8);
    }

    @Override
    public @Nullable String decodeExactly(byte[] bytes, int offset, int length) {
        return wellFormed(bytes, offset, length);
    }

    static @Nullable String wellFormed(byte[] bytes, int offset, int length) {
        String text = new String(bytes, offset, length, UTF_8);
        if (text.indexOf(REPLACEMENT) < 0) {
            return text;
        }
        // The column may really hold U+FFFD.
        byte[] encoded = text.getBytes(UTF_8);
        return Arrays.equals(encoded, 0, encoded.length, bytes, offset, offset + length) ? text : null;
    }
}
