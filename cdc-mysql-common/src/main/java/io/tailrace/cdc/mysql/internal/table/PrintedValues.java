package io.tailrace.cdc.mysql.internal.table;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalTime;
import java.util.stream.DoubleStream;

/** Parses numbers, dates and times as the server prints them. */
final class PrintedValues {
    private static final int LONG_DIGITS = 18;
    private static final int EXACT_DOUBLE_DIGITS = 15;
    private static final double[] POWERS_OF_TEN = DoubleStream.iterate(1, power -> power * 10)
            .limit(EXACT_DOUBLE_DIGITS)
            .toArray();

    private PrintedValues() {}

    static String ascii(byte[] text, int at, int length) {
        return new String(text, at, length, StandardCharsets.ISO_8859_1);
    }

    /** An unsigned number past the range of a long comes back as its bits. */
    static long integer(byte[] text, int at, int length) {
        return text[at] == '-' ? -digits(text, at + 1, length - 1) : digits(text, at, length);
    }

    static BigInteger bigInteger(byte[] text, int at, int length) {
        return length <= LONG_DIGITS
                ? BigInteger.valueOf(integer(text, at, length))
                : new BigInteger(ascii(text, at, length));
    }

    static BigDecimal decimal(byte[] text, int at, int length) {
        if (length > LONG_DIGITS) {
            return new BigDecimal(ascii(text, at, length));
        }
        long unscaled = 0;
        int scale = 0;
        for (int i = at; i < at + length; i++) {
            if (text[i] == '.') {
                scale = at + length - i - 1;
            } else if (text[i] != '-') {
                unscaled = unscaled * 10 + text[i] - '0';
            }
        }
        return BigDecimal.valueOf(text[at] == '-' ? -unscaled : unscaled, scale);
    }

    /** Few digits and their power of ten are both exact as doubles, so one division rounds as the parser would. */
    static double approximate(byte[] text, int at, int length) {
        boolean negative = text[at] == '-';
        boolean plain = length <= EXACT_DOUBLE_DIGITS;
        long unscaled = 0;
        int scale = 0;
        for (int i = negative ? at + 1 : at; plain && i < at + length; i++) {
            if (text[i] == '.') {
                scale = at + length - i - 1;
            } else {
                plain = text[i] >= '0' && text[i] <= '9';
                unscaled = unscaled * 10 + text[i] - '0';
            }
        }
        if (!plain) {
            return Double.parseDouble(ascii(text, at, length));
        }
        double size = unscaled / POWERS_OF_TEN[scale];
        return negative ? -size : size;
    }

    static Object date(byte[] text, int at) {
        return StoredValues.date(year(text, at), pair(text, at + 5), pair(text, at + 8));
    }

    static Object dateTime(byte[] text, int at, int length) {
        LocalTime time = LocalTime.of(
                pair(text, at + 11), pair(text, at + 14), pair(text, at + 17), nanos(text, at + 19, at + length));
        return StoredValues.dateTime(year(text, at), pair(text, at + 5), pair(text, at + 8), time);
    }

    static Duration time(byte[] text, int at, int length) {
        int start = text[at] == '-' ? at + 1 : at;
        int colon = text[start + 2] == ':' ? start + 2 : start + 3;
        long seconds = digits(text, start, colon - start) * 3600 + pair(text, colon + 1) * 60L + pair(text, colon + 4);
        long sign = start == at ? 1 : -1;
        return Duration.ofSeconds(sign * seconds, sign * nanos(text, colon + 6, at + length));
    }

    private static int nanos(byte[] text, int point, int end) {
        int nanos = 0;
        for (int i = point + 1; i <= point + 9; i++) {
            nanos = nanos * 10 + (i < end ? text[i] - '0' : 0);
        }
        return nanos;
    }

    private static int year(byte[] text, int at) {
        return pair(text, at) * 100 + pair(text, at + 2);
    }

    private static int pair(byte[] text, int at) {
        return (text[at] - '0') * 10 + text[at + 1] - '0';
    }

    private static long digits(byte[] text, int at, int length) {
        long value = 0;
        for (int i = at; i < at + length; i++) {
            value = value * 10 + text[i] - '0';
        }
        return value;
    }
}
