package io.tailrace.cdc.mysql.internal.charset;

import org.jspecify.annotations.Nullable;

/** One way to decode. {@link MySqlCharset} states the contract and checks the bounds. */
interface Decoder {
    char REPLACEMENT = '\uFFFD';

    String decode(byte[] bytes, int offset, int length);

    @Nullable
    String decodeExactly(byte[] bytes, int offset, int length);
}
