package io.tailrace.cdc.mysql.internal.table;

import io.tailrace.cdc.InexactText;
import io.tailrace.cdc.mysql.internal.charset.MySqlCharset;
import java.lang.System.Logger.Level;
import java.util.Arrays;

/** Decodes a text column, and keeps the bytes of a value that Unicode cannot hold. */
public final class TextDecoder {
    private static final System.Logger LOG = System.getLogger(TextDecoder.class.getName());

    private final String column;
    private final MySqlCharset charset;
    private boolean warned;

    public TextDecoder(String column, MySqlCharset charset) {
        this.column = column;
        this.charset = charset;
    }

    public Object decode(byte[] data, int at, int length) {
        String exact = charset.decodeExactly(data, at, length);
        if (exact != null) {
            return exact;
        }
        String text = charset.decode(data, at, length);
        if (!warned && (text.indexOf('?') >= 0 || text.indexOf('\uFFFD') >= 0)) {
            warned = true;
            LOG.log(
                    Level.WARNING,
                    () -> column + " holds bytes that have no exact Unicode form in " + charset.name()
                            + ". JSON shows them as SELECT does, perhaps as '?'. Convert the column to its true character set.");
        }
        return new InexactText(text, charset.name(), Arrays.copyOfRange(data, at, at + length));
    }
}
