package io.tailrace.cdc.mysql.internal.charset;

/** The arithmetic of gb18030's four-byte codes, whose bytes alternate between 0x81 to 0xFE and the ASCII digits. */
final class Gb18030 {
    static final int LONG_CODE_SIZE = 4;

    /** The codes that start with 0x81 to 0x84 hold the BMP and need a table; the rest follow a formula. */
    static final int TABULATED_CODES = index(0x85308130);

    private static final int FIRST_SUPPLEMENTARY = index(0x90308130);

    private Gb18030() {}

    static boolean isLongCode(int code) {
        return isHalf(code >>> 16) && isHalf(code & 0xFFFF);
    }

    /** Counts from the first four-byte code. */
    static int index(int code) {
        return halfIndex(code >>> 16) * 126 * 10 + halfIndex(code & 0xFFFF);
    }

    /** For an unassigned code the result lies outside the supplementary planes. */
    static int supplementaryCodePoint(int index) {
        return Character.MIN_SUPPLEMENTARY_CODE_POINT + index - FIRST_SUPPLEMENTARY;
    }

    private static boolean isHalf(int half) {
        int lead = half >>> 8;
        int digit = half & 0xFF;
        return lead >= 0x81 && lead <= 0xFE && digit >= '0' && digit <= '9';
    }

    private static int halfIndex(int half) {
        return ((half >>> 8) - 0x81) * 10 + (half & 0xFF) - '0';
    }
}
