package io.tailrace.cdc.mysql.internal.charset;

import org.jspecify.annotations.Nullable;

/** UTF-8 up to U+FFFF. The server converts it for a utf8mb4 client, and gives {@code ?} for each byte it rejects. */
final class Utf8mb3Decoder implements Decoder {
    @Override
    public String decode(byte[] bytes, int offset, int length) {
        String exact = decodeExactly(bytes, offset, length);
        if (exact != null) {
            return exact;
        }
        StringBuilder text = new StringBuilder(length);
        int end = offset + length;
        int at = offset;
        while (at < end) {
            int size = Math.min(announcedSize(bytes[at]), end - at);
            String character = Utf8mb4Decoder.wellFormed(bytes, at, size);
            text.append(character == null ? "?" : character);
            at += character == null ? 1 : size;
        }
        return text.toString();
    }

    @Override
    public @Nullable String decodeExactly(byte[] bytes, int offset, int length) {
        String text = Utf8mb4Decoder.wellFormed(bytes, offset, length);
        return text != null && text.codePointCount(0, text.length()) == text.length() ? text : null;
    }

    private static int announcedSize(byte lead) {
        if ((lead & 0xF0) == 0xE0) {
            return 3;
        }
        return (lead & 0xE0) == 0xC0 ? 2 : 1;
    }
}
