package io.tailrace.cdc.processor.mysql.internal.binlog;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An immutable set of {@link Gtid}s, in MySQL's text form too. */
public final class GtidSet {
    public static final GtidSet EMPTY = new GtidSet(new String[0], new long[0][]);

    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern SPACE = Pattern.compile("\\s");
    private static final Pattern TAG = Pattern.compile("[a-z_][a-z0-9_]{0,31}");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,19})(?:-(\\d{1,19}))?");
    private static final long[] NO_RANGES = {};

    // Sorted origins, each with sorted pairs of first number and last plus one, which never touch.
    private final String[] origins;
    private final long[][] ranges;

    private GtidSet(String[] origins, long[][] ranges) {
        this.origins = origins;
        this.ranges = ranges;
    }

    /** Parses a set as {@code gtid_executed} prints it, or throws an IllegalArgumentException. */
    public static GtidSet parse(String text) {
        Builder set = new Builder();
        // The mysql client prints the line breaks as \n in batch mode.
        String compact = SPACE.matcher(text.replace("\\n", "")).replaceAll("").toLowerCase(Locale.ROOT);
        for (String server : compact.isEmpty() ? new String[0] : compact.split(",", -1)) {
            String[] parts = server.split(":", -1);
            if (!UUID_TEXT.matcher(parts[0]).matches()
                    || !RANGE.matcher(parts[parts.length - 1]).matches()) {
                throw notASet(server);
            }
            String origin = parts[0];
            for (int i = 1; i < parts.length; i++) {
                Matcher range = RANGE.matcher(parts[i]);
                if (range.matches()) {
                    long first = Long.parseLong(range.group(1));
                    long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
                    if (first < 1 || last < first || last == Long.MAX_VALUE) {
                        throw notASet(server);
                    }
                    set.add(origin, first, last + 1);
                } else if (isTag(parts[i])) {
                    origin = parts[0] + ":" + parts[i];
                } else {
                    throw notASet(server);
                }
            }
        }
        return set.build();
    }

    static boolean isTag(String text) {
        return TAG.matcher(text).matches();
    }

    private static IllegalArgumentException notASet(String text) {
        return new IllegalArgumentException("must be a GTID set such as <server uuid>:1-42, not '" + text + "'.");
    }

    public boolean isEmpty() {
        return origins.length == 0;
    }

    public boolean contains(Gtid gtid) {
        return covers(rangesOf(gtid.origin()), gtid.number(), gtid.number() + 1);
    }

    public boolean containsAll(GtidSet other) {
        for (int i = 0; i < other.origins.length; i++) {
            long[] theirs = other.ranges[i];
            // A set made by plus() shares most arrays with the one before it.
            long[] ours = origins == other.origins ? ranges[i] : rangesOf(other.origins[i]);
            for (int j = 0; ours != theirs && j < theirs.length; j += 2) {
                if (!covers(ours, theirs[j], theirs[j + 1])) {
                    return false;
                }
            }
        }
        return true;
    }

    public GtidSet plus(Gtid gtid) {
        return plus(gtid.origin(), gtid.number(), gtid.number() + 1);
    }

    public GtidSet union(GtidSet other) {
        return containsAll(other)
                ? this
                : new Builder().addAll(this).addAll(other).build();
    }

    public GtidSet minus(GtidSet other) {
        Builder set = new Builder();
        for (int i = 0; i < origins.length; i++) {
            long[] holes = other.rangesOf(origins[i]);
            int hole = 0;
            for (int j = 0; j < ranges[i].length; j += 2) {
                long from = ranges[i][j];
                long end = ranges[i][j + 1];
                while (hole < holes.length && holes[hole + 1] <= from) {
                    hole += 2;
                }
                for (int k = hole; k < holes.length && holes[k] < end; k += 2) {
                    set.add(origins[i], from, holes[k]);
                    from = holes[k + 1];
                }
                set.add(origins[i], from, end);
            }
        }
        return set.build();
    }

    public GtidSet intersection(GtidSet other) {
        return minus(minus(other));
    }

    List<String> origins() {
        return List.of(origins);
    }

    /** Returns the set's own array, which must not be changed. */
    long[] rangesOf(String origin) {
        int index = Arrays.binarySearch(origins, origin);
        return index < 0 ? NO_RANGES : ranges[index];
    }

    /** Adds the numbers from {@code first} up to, but without, {@code end}. */
    GtidSet plus(String origin, long first, long end) {
        if (first >= end) {
            return this;
        }
        int index = Arrays.binarySearch(origins, origin);
        if (index >= 0) {
            long[][] changed = ranges.clone();
            changed[index] = merge(ranges[index], first, end);
            return new GtidSet(origins, changed);
        }
        List<String> moreOrigins = new ArrayList<>(List.of(origins));
        List<long[]> moreRanges = new ArrayList<>(Arrays.asList(ranges));
        moreOrigins.add(-index - 1, origin);
        moreRanges.add(-index - 1, new long[] {first, end});
        return new GtidSet(moreOrigins.toArray(String[]::new), moreRanges.toArray(long[][]::new));
    }

    private static long[] merge(long[] pairs, long first, long end) {
        int before = 0;
        while (before < pairs.length && pairs[before + 1] < first) {
            before += 2;
        }
        int after = before;
        while (after < pairs.length && pairs[after] <= end) {
            after += 2;
        }
        long[] merged = Arrays.copyOf(pairs, before + 2 + pairs.length - after);
        merged[before] = after > before ? Math.min(first, pairs[before]) : first;
        merged[before + 1] = after > before ? Math.max(end, pairs[after - 1]) : end;
        System.arraycopy(pairs, after, merged, before + 2, pairs.length - after);
        return merged;
    }

    private static boolean covers(long[] pairs, long first, long end) {
        int found = Arrays.binarySearch(pairs, first);
        int index = found >= 0 ? found : -found - 2;
        return index >= 0 && index % 2 == 0 && end <= pairs[index + 1];
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof GtidSet that
                && Arrays.equals(origins, that.origins)
                && Arrays.deepEquals(ranges, that.ranges);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(ranges);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < origins.length; i++) {
            text.append(i == 0 ? "" : ",").append(origins[i]);
            for (int j = 0; j < ranges[i].length; j += 2) {
                text.append(':').append(ranges[i][j]);
                if (ranges[i][j + 1] - 1 > ranges[i][j]) {
                    text.append('-').append(ranges[i][j + 1] - 1);
                }
            }
        }
        return text.toString();
    }

    /** Gathers ranges in any order. Each {@code plus} copies the set, which is too slow for one with many gaps. */
    static final class Builder {
        private final SortedMap<String, SortedMap<Long, Long>> endsByFirst = new TreeMap<>();

        /** Adds the numbers from {@code first} up to, but without, {@code end}. */
        void add(String origin, long first, long end) {
            if (first < end) {
                endsByFirst.computeIfAbsent(origin, key -> new TreeMap<>()).merge(first, end, Math::max);
            }
        }

        private Builder addAll(GtidSet set) {
            for (int i = 0; i < set.origins.length; i++) {
                for (int j = 0; j < set.ranges[i].length; j += 2) {
                    add(set.origins[i], set.ranges[i][j], set.ranges[i][j + 1]);
                }
            }
            return this;
        }

        GtidSet build() {
            return new GtidSet(
                    endsByFirst.keySet().toArray(String[]::new),
                    endsByFirst.values().stream().map(Builder::joined).toArray(long[][]::new));
        }

        private static long[] joined(SortedMap<Long, Long> ends) {
            long[] pairs = new long[2 * ends.size()];
            int length = 0;
            for (Map.Entry<Long, Long> range : ends.entrySet()) {
                if (length == 0 || range.getKey() > pairs[length - 1]) {
                    pairs[length] = range.getKey();
                    length += 2;
                }
                pairs[length - 1] = Math.max(pairs[length - 1], range.getValue());
            }
            return Arrays.copyOf(pairs, length);
        }
    }
}
