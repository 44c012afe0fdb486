package io.tailrace.cdc.mysql.internal.charset;

import org.jspecify.annotations.Nullable;

/**
 * The one collation with a mapping of its own: it lacks 0x7F to 0x9F. The server copies a value's leading ASCII without
 * a look at the mapping, so 0x7F survives there and is {@code ?} after the first other character.
 */
final class CzechLatin2Decoder implements Decoder {
    static final String COLLATION = "latin2_czech_cs";
    private static final char DELETE = 0x7F;

    private final Decoder table = new TableDecoder(COLLATION);

    @Override
    public String decode(byte[] bytes, int offset, int length) {
        int leadingAscii = 0;
        while (leadingAscii < length && bytes[offset + leadingAscii] >= 0) {
            leadingAscii++;
        }
        String rest = table.decode(bytes, offset + leadingAscii, length - leadingAscii);
        return table.decode(bytes, offset, leadingAscii) + rest.replace(DELETE, '?');
    }

    @Override
    public @Nullable String decodeExactly(byte[] bytes, int offset, int length) {
        return table.decodeExactly(bytes, offset, length);
    }
}
