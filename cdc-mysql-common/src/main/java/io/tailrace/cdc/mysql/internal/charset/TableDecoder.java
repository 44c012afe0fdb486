package io.tailrace.cdc.mysql.internal.charset;

import org.jspecify.annotations.Nullable;

/** Decodes through a {@link CodeTable}, which it loads on first use. */
final class TableDecoder implements Decoder {
    private final String tableName;
    private volatile @Nullable CodeTable loaded;

    TableDecoder(String tableName) {
        this.tableName = tableName;
    }

    @Override
    public String decode(byte[] bytes, int offset, int length) {
        StringBuilder text = new StringBuilder(length);
        append(bytes, offset, offset + length, text);
        return text.toString();
    }

    @Override
    public @Nullable String decodeExactly(byte[] bytes, int offset, int length) {
        StringBuilder text = new StringBuilder(length);
        return append(bytes, offset, offset + length, text) ? text.toString() : null;
    }

    /** Returns whether every code converts back. */
    private boolean append(byte[] bytes, int start, int end, StringBuilder text) {
        CodeTable table = table();
        boolean exact = true;
        int at = start;
        while (at < end) {
            int entry = table.entryAt(bytes, at, end);
            text.appendCodePoint(CodeTable.codePoint(entry));
            exact &= CodeTable.convertsBack(entry);
            at += CodeTable.size(entry);
        }
        return exact;
    }

    /** Threads that race here load equal tables, so no lock is needed. */
    private CodeTable table() {
        CodeTable table = loaded;
        if (table == null) {
            table = new CodeTable(Resources.rows(tableName));
            loaded = table;
        }
        return table;
    }
}
