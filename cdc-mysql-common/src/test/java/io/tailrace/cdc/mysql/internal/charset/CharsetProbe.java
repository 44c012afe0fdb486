package io.tailrace.cdc.mysql.internal.charset;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tailrace.cdc.testkit.MySqlServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Asks a real server what a column stores and returns. It knows nothing of the decoders. */
final class CharsetProbe implements AutoCloseable {
    static final Set<String> UNICODE = Set.of("utf8mb3", "utf8mb4", "ucs2", "utf16", "utf16le", "utf32");
    static final HexFormat HEX = HexFormat.of().withUpperCase();

    record ServerCollation(int id, String name, String charset, int maxBytes, boolean isDefault) {
        @Override
        public String toString() {
            return name;
        }
    }

    /** A column's bytes, what SELECT gives for them, and whether inserting that text stores the same bytes. */
    record Value(byte[] stored, String text, boolean convertsBack) {}

    private final Connection connection;
    private final Statement statement;

    CharsetProbe(MySqlServer server) throws SQLException {
        connection = server.connect();
        statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        statement.execute("USE " + server.createDatabase("charsets"));
        statement.execute("SET character_set_results = utf8mb4, sql_mode = '', default_tmp_storage_engine = MyISAM");
    }

    List<ServerCollation> collations() throws SQLException {
        List<ServerCollation> collations = new ArrayList<>();
        try (ResultSet rows = statement.executeQuery("""
                SELECT id, collation_name, character_set_name, maxlen, is_default = 'Yes'
                FROM information_schema.collations JOIN information_schema.character_sets USING (character_set_name)
                ORDER BY id""")) {
            while (rows.next()) {
                collations.add(new ServerCollation(
                        rows.getInt(1), rows.getString(2), rows.getString(3), rows.getInt(4), rows.getBoolean(5)));
            }
        }
        return collations;
    }

    /** Every code that a column accepts as one character, by size and then by value; of four bytes, gb18030's BMP. */
    List<Value> codes(ServerCollation collation) throws SQLException {
        List<byte[]> candidates = new ArrayList<>();
        for (int code = 0; code <= 0xFF; code++) {
            candidates.add(new byte[] {(byte) code});
        }
        for (int code = 0x8000; code <= 0xFFFF && collation.maxBytes() > 1; code++) {
            candidates.add(new byte[] {(byte) (code >> 8), (byte) code});
        }
        if (collation.maxBytes() == 3) {
            // Only 0x8F starts three bytes in EUC. The other leads get one try each, which would show a surprise.
            for (int code = 0; code <= 0xFFFF; code++) {
                candidates.add(new byte[] {(byte) 0x8F, (byte) (code >> 8), (byte) code});
            }
            for (int lead = 0x80; lead <= 0xFF; lead++) {
                if (lead != 0x8F) {
                    candidates.add(new byte[] {(byte) lead, (byte) 0xB0, (byte) 0xA1});
                }
            }
        }
        for (int index = 0; index < 4 * 12600 && collation.maxBytes() == 4; index++) {
            candidates.add(fourByteCode(index));
        }
        return copy(candidates, "binary", collation, "CHAR_LENGTH(c) = 1 AND LENGTH(c) = input_length");
    }

    static byte[] fourByteCode(int index) {
        return new byte[] {
            (byte) (0x81 + index / 12600),
            (byte) ('0' + index / 1260 % 10),
            (byte) (0x81 + index / 10 % 126),
            (byte) ('0' + index % 10)
        };
    }

    /** A column keeps the part of each input that it accepts. */
    List<Value> store(List<byte[]> inputs, ServerCollation collation) throws SQLException {
        return copy(inputs, "binary", collation, "TRUE");
    }

    /** Copying from another column lets in bytes that the server refuses from a client. */
    List<Value> storeThrough(String sourceCollation, List<byte[]> inputs, ServerCollation collation)
            throws SQLException {
        return copy(inputs, sourceCollation, collation, "TRUE");
    }

    private List<Value> copy(List<byte[]> inputs, String sourceCollation, ServerCollation collation, String filter)
            throws SQLException {
        recreate("source", sourceCollation);
        insert("source", "_binary", inputs);
        recreate("target", collation.name());
        statement.execute("INSERT IGNORE INTO target SELECT * FROM source");
        List<byte[]> stored = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        try (ResultSet rows =
                statement.executeQuery("SELECT CAST(c AS BINARY), c FROM target WHERE " + filter + " ORDER BY id")) {
            while (rows.next()) {
                stored.add(rows.getBytes(1));
                texts.add(new String(rows.getBytes(2), UTF_8));
            }
        }

        recreate("target", collation.name());
        insert(
                "target",
                "_utf8mb4",
                texts.stream().map(text -> text.getBytes(UTF_8)).toList());
        List<Value> values = new ArrayList<>();
        try (ResultSet rows = statement.executeQuery("SELECT CAST(c AS BINARY) FROM target ORDER BY id")) {
            for (int i = 0; rows.next(); i++) {
                values.add(new Value(stored.get(i), texts.get(i), Arrays.equals(stored.get(i), rows.getBytes(1))));
            }
        }
        return values;
    }

    private void recreate(String table, String collation) throws SQLException {
        statement.execute("DROP TEMPORARY TABLE IF EXISTS %1$s; CREATE TEMPORARY TABLE %1$s".formatted(table)
                + " (id INT, input_length INT, c MEDIUMTEXT COLLATE `" + collation + "`)");
    }

    private void insert(String table, String introducer, List<byte[]> values) throws SQLException {
        StringJoiner sql = new StringJoiner(",", "INSERT IGNORE INTO " + table + " VALUES ", "");
        for (int id = 0; id < values.size(); id++) {
            byte[] value = values.get(id);
            sql.add("(" + id + "," + value.length + "," + introducer + " x'" + HEX.formatHex(value) + "')");
        }
        statement.execute(sql.toString());
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
