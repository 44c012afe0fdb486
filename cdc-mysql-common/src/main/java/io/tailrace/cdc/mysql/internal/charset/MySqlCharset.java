package io.tailrace.cdc.mysql.internal.charset;

import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A MySQL character set. Safe for use by many threads; its mapping table is loaded when it is first needed. */
public final class MySqlCharset {
    private static final Map<String, MySqlCharset> BY_NAME = load();

    private final String name;
    private final int maxBytesPerCharacter;
    private final Decoder decoder;

    private MySqlCharset(String name, int maxBytesPerCharacter, Decoder decoder) {
        this.name = name;
        this.maxBytesPerCharacter = maxBytesPerCharacter;
        this.decoder = decoder;
    }

    /**
     * Ignores case and takes {@code utf8} for {@code utf8mb3}, as the server does. Prefer {@link Collation#charset}
     * where the collation is known, because {@code latin2_czech_cs} decodes unlike the rest of {@code latin2}.
     */
    public static @Nullable MySqlCharset named(String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        return BY_NAME.get(lowerCase.equals("utf8") ? "utf8mb3" : lowerCase);
    }

    public String name() {
        return name;
    }

    public int maxBytesPerCharacter() {
        return maxBytesPerCharacter;
    }

    /** The server sends such bytes unconverted, so decoding reads them as UTF-8. */
    public boolean isBinary() {
        return name.equals("binary");
    }

    /**
     * Returns what {@code SELECT} gives a utf8mb4 client for a column that holds these bytes. A code with no Unicode
     * mapping is mostly {@code ?}. Where the server sends a surrogate, which is not valid UTF-8, the result has U+FFFD,
     * as it has through JDBC. Bytes that no column can hold become {@code ?} or U+FFFD too.
     */
    public String decode(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        return decoder.decode(bytes, offset, length);
    }

    /** As {@link #decode}, but null when storing the result in such a column would not give the same bytes. */
    public @Nullable String decodeExactly(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        return decoder.decodeExactly(bytes, offset, length);
    }

    @Override
    public String toString() {
        return name;
    }

    MySqlCharset forCollation(String collation) {
        return collation.equals(CzechLatin2Decoder.COLLATION)
                ? new MySqlCharset(name, maxBytesPerCharacter, new CzechLatin2Decoder())
                : this;
    }

    private static Map<String, MySqlCharset> load() {
        Map<String, MySqlCharset> byName = new HashMap<>();
        for (String[] row : Resources.rows("charsets")) {
            byName.put(row[0], new MySqlCharset(row[0], Integer.parseInt(row[1]), decoderFor(row[0])));
        }
        return byName;
    }

    private static Decoder decoderFor(String name) {
        return switch (name) {
            case "utf8mb4", "binary" -> new Utf8mb4Decoder();
            case "utf8mb3" -> new Utf8mb3Decoder();
            case "ascii" -> new AsciiDecoder();
            case "latin1" -> new Latin1Decoder();
            case "ucs2" -> WideDecoder.ucs2();
            case "utf16" -> WideDecoder.utf16(ByteOrder.BIG_ENDIAN);
            case "utf16le" -> WideDecoder.utf16(ByteOrder.LITTLE_ENDIAN);
            case "utf32" -> WideDecoder.utf32();
            default -> new TableDecoder(name);
        };
    }
}
