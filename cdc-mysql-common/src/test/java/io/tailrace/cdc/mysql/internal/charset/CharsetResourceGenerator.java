package io.tailrace.cdc.mysql.internal.charset;

import io.tailrace.cdc.mysql.internal.charset.CharsetProbe.ServerCollation;
import io.tailrace.cdc.mysql.internal.charset.CharsetProbe.Value;
import io.tailrace.cdc.testkit.MySqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Rewrites this package's resources from a real server, in the format that {@link CodeTable} describes:
 *
 * <pre>mvn test -pl cdc-mysql-common -am -Dtest=CharsetResourceGenerator -Dcdc.charsets.generate=true</pre>
 */
class CharsetResourceGenerator {
    private static final Path DIRECTORY = Path.of("src/main/resources/io/tailrace/cdc/mysql/internal/charset");
    private static final Set<String> NEED_NO_TABLE = Set.of("ascii", "binary");
    private static final int ITEMS_PER_ROW = 16;

    @Test
    @EnabledIfSystemProperty(named = "cdc.charsets.generate", matches = "true")
    void generate() throws Exception {
        try (CharsetProbe probe = new CharsetProbe(MySqlServer.shared())) {
            List<String> collations = new ArrayList<>();
            List<String> charsets = new ArrayList<>();
            for (ServerCollation collation : probe.collations()) {
                String charset = collation.charset();
                collations.add(collation.id() + " " + collation.name() + " " + charset);
                if (collation.isDefault()) {
                    charsets.add(charset + " " + collation.maxBytes());
                }
                if (collation.name().equals(CzechLatin2Decoder.COLLATION)) {
                    writeTable(collation.name(), probe.codes(collation));
                } else if (collation.isDefault()
                        && !NEED_NO_TABLE.contains(charset)
                        && !CharsetProbe.UNICODE.contains(charset)) {
                    writeTable(charset, probe.codes(collation));
                }
            }
            write("collations", "Id, collation, character set.", collations);
            write(
                    "charsets",
                    "Character set, most bytes per character.",
                    charsets.stream().sorted().toList());
        }
    }

    private static void writeTable(String name, List<Value> accepted) throws IOException {
        // A column takes a few codes that the converter reads as stray bytes, one ? each; the decoder does the same.
        List<Value> codes =
                accepted.stream().filter(code -> !code.text().equals("??")).toList();
        List<String> rows = new ArrayList<>();
        int at = 0;
        while (at < codes.size()) {
            StringBuilder row =
                    new StringBuilder(CharsetProbe.HEX.formatHex(codes.get(at).stored()));
            int items = 0;
            do {
                int first = at++;
                while (at < codes.size() && continuesItem(codes.get(at - 1), codes.get(at))) {
                    at++;
                }
                row.append(' ').append(item(codes.get(first), at - first));
            } while (++items < ITEMS_PER_ROW && at < codes.size() && isNextCode(codes.get(at - 1), codes.get(at)));
            rows.add(row.toString());
        }
        write(name, "CodeTable describes the format.", rows);
    }

    private static String item(Value first, int count) {
        if (isUnmapped(first)) {
            return "?" + count;
        }
        String format = count == 1 ? "%04X" : "%04X-%04X";
        return String.format(Locale.ROOT, format, codePoint(first), codePoint(first) + count - 1)
                + (first.convertsBack() ? "" : "!");
    }

    private static boolean continuesItem(Value previous, Value next) {
        if (!isNextCode(previous, next) || isUnmapped(previous) != isUnmapped(next)) {
            return false;
        }
        return isUnmapped(next)
                || (codePoint(next) == codePoint(previous) + 1 && next.convertsBack() == previous.convertsBack());
    }

    private static boolean isNextCode(Value previous, Value next) {
        return next.stored().length == previous.stored().length && index(next) == index(previous) + 1;
    }

    private static int index(Value code) {
        return CodeTable.index(
                Integer.parseUnsignedInt(CharsetProbe.HEX.formatHex(code.stored()), 16), code.stored().length);
    }

    private static boolean isUnmapped(Value code) {
        return code.text().equals("?") && !code.convertsBack();
    }

    private static int codePoint(Value code) {
        if (code.text().codePoints().count() != 1) {
            throw new IllegalStateException(CharsetProbe.HEX.formatHex(code.stored()) + " is not one character");
        }
        return code.text().codePointAt(0);
    }

    private static void write(String name, String legend, List<String> rows) throws IOException {
        String header = "# Written by CharsetResourceGenerator; do not edit. " + legend + "\n";
        Files.writeString(DIRECTORY.resolve(name + ".txt"), header + String.join("\n", rows) + "\n");
    }
}
