package io.tailrace.cdc.mysql.internal.charset;

import static java.nio.charset.StandardCharsets.US_ASCII;

import org.jspecify.annotations.Nullable;

/** An ascii TEXT column can hold bytes above 0x7F, because a copy from a BLOB is not checked. */
final class AsciiDecoder implements Decoder {
    @Override
    public String decode(byte[] bytes, int offset, int length) {
        return new String(bytes, offset, length, US_ASCII).replace(REPLACEMENT, '?');
    }

    @Override
    public @Nullable String decodeExactly(byte[] bytes, int offset, int length) {
        String text = new String(bytes, offset, length, US_ASCII);
        return text.indexOf(REPLACEMENT) < 0 ? text : null;
    }
}
