package io.tailrace.cdc.processor.mysql.internal;

import io.tailrace.cdc.processor.mysql.Start;
import io.tailrace.cdc.processor.mysql.internal.binlog.Gtid;
import io.tailrace.cdc.processor.mysql.internal.binlog.LogFile;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code start}: a word, a section, or one of the sections' values alone as the command line gives it. */
final class StartParser {
    private static final String FORMS =
            "must be snapshot, latest, earliest, {gtid: <set>}, {file: <name>, position: <offset>} or"
                    + " {time: 2024-02-29T10:00:00Z}.";
    private static final Pattern TIME =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[T ]+([\\d:.]+))? ?(Z|UTC|[+-][\\d:]+)?");
    private static final Pattern EPOCH_SECONDS = Pattern.compile("\\d{9,10}");
    private static final Pattern FILE_AND_OFFSET = Pattern.compile("(.+):(\\d+)");

    private StartParser() {}

    static Start parse(Object value) {
        if (value instanceof String text) {
            return parseText(text.strip());
        }
        Map<String, String> section = new HashMap<>();
        if (value instanceof Map<?, ?> map && map.values().stream().allMatch(String.class::isInstance)) {
            map.forEach(
                    (key, text) -> section.put(key.toString(), text.toString().strip()));
        }
        String gtid = section.remove("gtid");
        String time = section.remove("time");
        String file = section.remove("file");
        String position = section.remove("position");
        if (!section.isEmpty()) {
            throw new IllegalArgumentException("has the unknown keys " + section.keySet() + ". It " + FORMS);
        } else if (gtid != null && time == null && file == null && position == null) {
            return Start.afterGtids(gtid);
        } else if (time != null && gtid == null && file == null && position == null) {
            return Start.atTime(time(time));
        } else if (file != null && gtid == null && time == null) {
            return Start.at(file, position == null ? LogFile.FIRST_EVENT : offset(position));
        }
        throw new IllegalArgumentException(FORMS);
    }

    private static Start parseText(String text) {
        Matcher place = FILE_AND_OFFSET.matcher(text);
        if (text.equalsIgnoreCase("latest")) {
            return Start.latest();
        } else if (text.equalsIgnoreCase("earliest")) {
            return Start.earliest();
        } else if (text.equalsIgnoreCase("snapshot")) {
            return Start.snapshot();
        } else if (Gtid.startsWithUuid(text)) {
            return Start.afterGtids(text);
        } else if (TIME.matcher(text).lookingAt() || EPOCH_SECONDS.matcher(text).matches()) {
            return Start.atTime(time(text));
        } else if (place.matches()) {
            return Start.at(place.group(1), offset(place.group(2)));
        }
        throw new IllegalArgumentException(
                "must be snapshot, latest, earliest, a GTID set, a place such as binlog.000007:1234, or a time such as 2024-02-29T10:00:00Z.");
    }

    private static long offset(String text) {
        if (!text.matches("\\d{1,18}")) {
            throw new IllegalArgumentException("must have a whole number as its position, not '" + text + "'.");
        }
        return Long.parseLong(text);
    }

    /** A time without a zone is UTC, as in YAML itself. */
    static Instant time(String text) {
        if (EPOCH_SECONDS.matcher(text).matches()) {
            return Instant.ofEpochSecond(Long.parseLong(text));
        }
        Matcher parts = TIME.matcher(text.toUpperCase(Locale.ROOT));
        String problem =
                "must have a time such as 2024-02-29T10:00:00Z or 2024-02-29 11:00:00+01:00, not '" + text + "'.";
        if (!parts.matches()) {
            throw new IllegalArgumentException(problem);
        }
        try {
            String zone = parts.group(3);
            return LocalDate.parse(parts.group(1))
                    .atTime(parts.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(2)))
                    .toInstant(zone == null || zone.equals("UTC") ? ZoneOffset.UTC : ZoneOffset.of(zone));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(problem, e);
        }
    }
}
