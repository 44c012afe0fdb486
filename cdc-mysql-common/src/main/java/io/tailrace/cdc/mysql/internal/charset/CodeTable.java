package io.tailrace.cdc.mysql.internal.charset;

import java.util.Arrays;
import java.util.List;

/**
 * Maps the codes of one character set to Unicode. A lookup returns an entry: the code point, the code's size and
 * whether it converts back, packed into an int.
 *
 * <p>Each row of a table's resource is a code in hexadecimal, then what it and the codes after it stand for:
 *
 * <ul>
 *   <li>{@code 20AC}: that code point; {@code 4E04-4E06}: those, one for each code;
 *   <li>either with {@code !} at the end: the server converts the character back to some other code;
 *   <li>{@code ?12}: twelve codes that a column can hold but that have no mapping.
 * </ul>
 */
final class CodeTable {
    private static final int CODE_POINT_MASK = 0x1FFFFF;
    private static final int ONE_WAY = 1 << 21;
    private static final int SIZE_SHIFT = 22;
    private static final int UNMAPPED = '?' | ONE_WAY;
    private static final int ABSENT = 0;
    private static final int THREE_BYTE_LEAD = 0x8F;

    /** By code size. One- to three-byte codes are indexed by their last two bytes, the rest by {@link Gb18030}. */
    private final int[][] entries = new int[5][0];

    CodeTable(List<String[]> rows) {
        for (String[] row : rows) {
            int size = row[0].length() / 2;
            int index = index(Integer.parseUnsignedInt(row[0], 16), size);
            for (int i = 1; i < row.length; i++) {
                index += add(size, index, row[i]);
            }
        }
    }

    static int index(int code, int size) {
        return size == Gb18030.LONG_CODE_SIZE ? Gb18030.index(code) : code & 0xFFFF;
    }

    static int codePoint(int entry) {
        return entry & CODE_POINT_MASK;
    }

    static boolean convertsBack(int entry) {
        return (entry & ONE_WAY) == 0;
    }

    static int size(int entry) {
        return entry >>> SIZE_SHIFT;
    }

    /** Like the server, takes a byte that starts no code for {@code ?} and goes on with the next byte. */
    int entryAt(byte[] bytes, int at, int end) {
        int code = 0;
        int longest = Math.min(entries.length - 1, end - at);
        for (int size = 1; size <= longest; size++) {
            code = (code << Byte.SIZE) | (bytes[at + size - 1] & 0xFF);
            int entry = find(code, size);
            if (entry != ABSENT) {
                return entry;
            }
        }
        return entry(1, UNMAPPED);
    }

    private int find(int code, int size) {
        int[] ofSize = entries[size];
        if (size == 3 && code >>> 16 != THREE_BYTE_LEAD) {
            return ABSENT;
        }
        if (size == Gb18030.LONG_CODE_SIZE && (ofSize.length == 0 || !Gb18030.isLongCode(code))) {
            return ABSENT;
        }
        int index = index(code, size);
        if (size == Gb18030.LONG_CODE_SIZE && index >= Gb18030.TABULATED_CODES) {
            int codePoint = Gb18030.supplementaryCodePoint(index);
            return entry(size, Character.isSupplementaryCodePoint(codePoint) ? codePoint : UNMAPPED);
        }
        return index < ofSize.length ? ofSize[index] : ABSENT;
    }

    /** Returns how many codes the item covers. */
    private int add(int size, int index, String item) {
        if (item.startsWith("?")) {
            int count = Integer.parseInt(item.substring(1));
            Arrays.fill(withRoom(size, index + count), index, index + count, entry(size, UNMAPPED));
            return count;
        }
        boolean oneWay = item.endsWith("!");
        int end = oneWay ? item.length() - 1 : item.length();
        int dash = item.indexOf('-');
        int first = Integer.parseInt(item, 0, dash < 0 ? end : dash, 16);
        int count = dash < 0 ? 1 : Integer.parseInt(item, dash + 1, end, 16) - first + 1;
        int[] ofSize = withRoom(size, index + count);
        for (int i = 0; i < count; i++) {
            ofSize[index + i] = entry(size, (first + i) | (oneWay ? ONE_WAY : 0));
        }
        return count;
    }

    private int[] withRoom(int size, int length) {
        if (entries[size].length < length) {
            entries[size] = Arrays.copyOf(entries[size], Integer.highestOneBit((length - 1) | 0xFF) * 2);
        }
        return entries[size];
    }

    private static int entry(int size, int meaning) {
        return (size << SIZE_SHIFT) | meaning;
    }
}
