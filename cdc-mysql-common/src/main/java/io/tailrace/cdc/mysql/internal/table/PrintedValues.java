package io.tailrace.cdc.mysql.internal.table;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Parses numbers, dates and times as the server prints them. */
final class PrintedValues {
    private static final int LONG_DIGITS = 18;

    private PrintedValues() {}

    static String ascii(byte[] text) {
        return new String(text, StandardCharsets.ISO_8859_1);
    }

    /** An unsigned number past the range of a long comes back as its bits. */
    static long integer(byte[] text) {
        return text[0] == '-' ? -digits(text, 1, text.length) : digits(text, 0, text.length);
    }

    static BigInteger bigInteger(byte[] text) {
        return text.length <= LONG_DIGITS ? BigInteger.valueOf(integer(text)) : new BigInteger(ascii(text));
    }

    static BigDecimal decimal(byte[] text) {
        if (text.length > LONG_DIGITS) {
            return new BigDecimal(ascii(text));
        }
        long unscaled = 0;
        int scale = 0;
        for (int i = 0; i < text.length; i++) {
            if (text[i] == '.') {
                scale = text.length - i - 1;
            } else if (text[i] != '-') {
                unscaled = unscaled * 10 + text[i] - '0';
            }
        }
        return BigDecimal.valueOf(text[0] == '-' ? -unscaled : unscaled, scale);
    }

    static Object date(byte[] text) {
        return StoredValues.date(field(text, 0, 4), field(text, 5, 7), field(text, 8, 10));
    }

    static Object dateTime(byte[] text) {
        LocalTime time = LocalTime.of(field(text, 11, 13), field(text, 14, 16), field(text, 17, 19), nanos(text, 19));
        return StoredValues.dateTime(field(text, 0, 4), field(text, 5, 7), field(text, 8, 10), time);
    }

    static Object timestamp(byte[] utcText) {
        return dateTime(utcText) instanceof LocalDateTime time
                ? time.toInstant(ZoneOffset.UTC)
                : StoredValues.zeroTimestamp();
    }

    static Duration time(byte[] text) {
        int start = text[0] == '-' ? 1 : 0;
        int colon = text[start + 2] == ':' ? start + 2 : start + 3;
        long seconds = digits(text, start, colon) * 3600
                + digits(text, colon + 1, colon + 3) * 60
                + digits(text, colon + 4, colon + 6);
        long sign = start == 0 ? 1 : -1;
        return Duration.ofSeconds(sign * seconds, sign * nanos(text, colon + 6));
    }

    private static int nanos(byte[] text, int point) {
        int nanos = 0;
        for (int i = point + 1; i <= point + 9; i++) {
            nanos = nanos * 10 + (i < text.length ? text[i] - '0' : 0);
        }
        return nanos;
    }

    private static int field(byte[] text, int from, int to) {
        return (int) digits(text, from, to);
    }

    private static long digits(byte[] text, int from, int to) {
        long value = 0;
        for (int i = from; i < to; i++) {
            value = value * 10 + text[i] - '0';
        }
        return value;
    }
}
