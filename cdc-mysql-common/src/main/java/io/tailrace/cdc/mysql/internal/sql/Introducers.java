package io.tailrace.cdc.mysql.internal.sql;

import java.util.Set;

/** Tells {@code _latin1} from a name like {@code _orders}. As on the server, only the character set decides. */
final class Introducers {
    private static final Set<String> CHARACTER_SETS = Set.of("""
            ARMSCII8 ASCII BIG5 BINARY CP1250 CP1251 CP1256 CP1257 CP850 CP852 CP866 CP932 DEC8 EUCJPMS EUCKR
            GB18030 GB2312 GBK GEOSTD8 GREEK HEBREW HP8 KEYBCS2 KOI8R KOI8U LATIN1 LATIN2 LATIN5 LATIN7 MACCE
            MACROMAN SJIS SWE7 TIS620 UCS2 UJIS UTF16 UTF16LE UTF32 UTF8 UTF8MB3 UTF8MB4""".split("\\s+"));

    private Introducers() {}

    static boolean contains(String word) {
        return word.startsWith("_") && CHARACTER_SETS.contains(Ascii.upperCase(word.substring(1)));
    }
}
