package io.tailrace.cdc.cli;

import io.tailrace.cdc.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Writes numbers for people, the same in every locale. */
final class Amounts {
    private static final List<String> BYTE_UNITS = List.of("kB", "MB", "GB", "TB");
    private static final int NAMES_SHOWN = 5;

    private Amounts() {}

    static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    static String bytes(long bytes) {
        String text = bytes + " B";
        double scaled = (double) bytes;
        for (int i = 0; i < BYTE_UNITS.size() && scaled >= 1024; i++) {
            scaled /= 1024;
            text = String.format(Locale.ROOT, "%.1f %s", scaled, BYTE_UNITS.get(i));
        }
        return text;
    }

    /** Gives the two largest units. */
    static String time(Duration time) {
        if (time.toDays() > 0) {
            return time.toDays() + "d " + time.toHoursPart() + "h";
        } else if (time.toHours() > 0) {
            return time.toHours() + "h " + time.toMinutesPart() + "m";
        } else if (time.toMinutes() > 0) {
            return time.toMinutes() + "m " + time.toSecondsPart() + "s";
        }
        return time.toSeconds() > 0 ? time.toSeconds() + "s" : "<1s";
    }

    static String some(List<TableName> tables) {
        String shown =
                tables.stream().limit(NAMES_SHOWN).map(TableName::toString).collect(Collectors.joining(", "));
        return tables.size() > NAMES_SHOWN ? shown + " and " + number(tables.size() - NAMES_SHOWN) + " more" : shown;
    }
}
