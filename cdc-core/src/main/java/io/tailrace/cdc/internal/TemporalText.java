package io.tailrace.cdc.internal;

import io.tailrace.cdc.ColumnType;
import io.tailrace.cdc.InvalidDate;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;

/** Dates and times as the JSON format spells them. */
public final class TemporalText {
    private static final String UTC = "+00:00";

    private final char[] text = new char[48];
    private int length;

    private TemporalText() {}

    public static String of(LocalDate date) {
        return new TemporalText().date(date).toString();
    }

    public static String of(LocalTime time) {
        return new TemporalText().time(time).toString();
    }

    public static String of(LocalDateTime dateTime) {
        return new TemporalText()
                .date(dateTime.toLocalDate())
                .add('T')
                .time(dateTime.toLocalTime())
                .toString();
    }

    public static String of(Instant instant) {
        return of(LocalDateTime.ofEpochSecond(instant.getEpochSecond(), instant.getNano(), ZoneOffset.UTC)) + UTC;
    }

    public static String of(InvalidDate invalid) {
        TemporalText text = new TemporalText().date(invalid.year(), invalid.month(), invalid.day());
        if (invalid.type() == ColumnType.DATE) {
            return text.toString();
        }
        return text.add('T').time(invalid.time()) + (invalid.type() == ColumnType.TIMESTAMP ? UTC : "");
    }

    public static String of(Duration duration) {
        TemporalText text = new TemporalText();
        if (duration.isNegative()) {
            text.add('-');
        }
        Duration size = duration.abs();
        return text.time(size.toHours(), size.toMinutesPart(), size.toSecondsPart(), size.toNanosPart())
                .toString();
    }

    private TemporalText date(LocalDate date) {
        return date(date.getYear(), date.getMonthValue(), date.getDayOfMonth());
    }

    private TemporalText date(int year, int month, int day) {
        if (year < 0 || year > 9999) {
            add(year < 0 ? '-' : '+');
        }
        return number(Math.abs(year), 4).add('-').number(month, 2).add('-').number(day, 2);
    }

    private TemporalText time(LocalTime time) {
        return time(time.getHour(), time.getMinute(), time.getSecond(), time.getNano());
    }

    private TemporalText time(long hours, int minutes, int seconds, int nanos) {
        number(hours, 2).add(':').number(minutes, 2).add(':').number(seconds, 2);
        if (nanos == 0) {
            return this;
        }
        // No database source is finer than microseconds, but a user's own value may be.
        return nanos % 1000 == 0 ? add('.').number(nanos / 1000, 6) : add('.').number(nanos, 9);
    }

    private TemporalText number(long value, int minDigits) {
        int digits = 1;
        for (long rest = value / 10; rest > 0; rest /= 10) {
            digits++;
        }
        int start = length;
        length += Math.max(digits, minDigits);
        long rest = value;
        for (int i = length - 1; i >= start; i--) {
            text[i] = (char) ('0' + rest % 10);
            rest /= 10;
        }
        return this;
    }

    private TemporalText add(char character) {
        text[length++] = character;
        return this;
    }

    @Override
    public String toString() {
        return new String(text, 0, length);
    }
}
