package io.tailrace.cdc.internal.verify;

import io.tailrace.cdc.TableName;
import io.tailrace.cdc.Verification;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The counts of one table, added up from its mismatches. */
final class TableResult implements Verification.Table {
    private static final int KEYS_SHOWN = 10;

    private record Example(long ordinal, String text) {}

    private final String target;
    private final TableName name;
    private final long rows;
    private final boolean keepsRemovedRows;
    private final NavigableSet<Example> first =
            new TreeSet<>(Comparator.comparingLong(Example::ordinal).thenComparing(Example::text));
    private @Nullable String problem;
    private long missing;
    private long extra;
    private long different;
    private long changing;
    private long kept;

    TableResult(String target, TableName name, long rows, boolean keepsRemovedRows) {
        this.target = target;
        this.name = name;
        this.rows = rows;
        this.keepsRemovedRows = keepsRemovedRows;
    }

    void fail(@Nullable String why) {
        problem = why;
    }

    void addChanging(Mismatch mismatch) {
        changing += mismatch.rows();
    }

    void addDifference(Mismatch mismatch) {
        long both = Math.min(mismatch.sourceOnly, mismatch.targetOnly);
        different += both;
        missing += mismatch.sourceOnly - both;
        if (keepsRemovedRows) {
            kept += mismatch.targetOnly - both;
        } else {
            extra += mismatch.targetOnly - both;
        }
        if (!mismatch.label.isEmpty() && (mismatch.sourceOnly > 0 || !keepsRemovedRows)) {
            String kind = both > 0 ? "different" : mismatch.sourceOnly > 0 ? "missing" : "extra";
            first.add(new Example(mismatch.ordinal, kind + ": " + mismatch.label));
            if (first.size() > KEYS_SHOWN) {
                first.pollLast();
            }
        }
    }

    @Override
    public String target() {
        return target;
    }

    @Override
    public TableName name() {
        return name;
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public long missing() {
        return missing;
    }

    @Override
    public long extra() {
        return extra;
    }

    @Override
    public long different() {
        return different;
    }

    @Override
    public long changing() {
        return changing;
    }

    @Override
    public long kept() {
        return kept;
    }

    @Override
    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    @Override
    public List<String> firstKeys() {
        return first.stream().map(Example::text).toList();
    }

    @Override
    public String toString() {
        String subject = name + " on '" + target + "'";
        if (problem != null) {
            return subject + " cannot be compared: " + problem + ".";
        }
        StringJoiner counts = new StringJoiner(", ", subject + (isEqual() ? " is equal: " : " differs: "), ".");
        counts.add(rows + (rows == 1 ? " row" : " rows") + " in the source");
        addCount(counts, missing, "missing");
        addCount(counts, extra, "extra");
        addCount(counts, different, "different");
        addCount(counts, changing, "changing and not compared");
        addCount(counts, kept, "kept only by the target");
        return counts.toString();
    }

    private static void addCount(StringJoiner counts, long count, String what) {
        if (count > 0) {
            counts.add(count + " " + what);
        }
    }
}
