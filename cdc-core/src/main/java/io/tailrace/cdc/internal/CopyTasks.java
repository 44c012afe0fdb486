package io.tailrace.cdc.internal;

import io.tailrace.cdc.TableCopies;
import io.tailrace.cdc.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map of tasks by table. Each step of a copy makes a new one that waits in a queue, so they share all that they can.
 */
final class CopyTasks {
    private static final int BUCKETS = 128;

    static final CopyTasks NONE = new CopyTasks(Collections.nCopies(BUCKETS, Map.of()), 0);

    static final Comparator<TableCopies.Task> BY_NAME = Comparator.comparing(
                    (TableCopies.Task task) -> task.table().schema())
            .thenComparing(task -> task.table().table());

    private final List<Map<TableName, CopyTask>> buckets;
    private final int size;

    private CopyTasks(List<Map<TableName, CopyTask>> buckets, int size) {
        this.buckets = buckets;
        this.size = size;
    }

    int size() {
        return size;
    }

    @Nullable
    CopyTask get(TableName table) {
        return buckets.get(bucketOf(table)).get(table);
    }

    Stream<CopyTask> stream() {
        return buckets.stream().flatMap(bucket -> bucket.values().stream());
    }

    CopyTasks with(CopyTask task) {
        return replace(task.table(), task);
    }

    CopyTasks without(TableName table) {
        return replace(table, null);
    }

    CopyTasks without(Predicate<TableName> unwanted) {
        CopyTasks left = this;
        for (TableName table : stream().map(CopyTask::table).filter(unwanted).toList()) {
            left = left.without(table);
        }
        return left;
    }

    private CopyTasks replace(TableName table, @Nullable CopyTask task) {
        int index = bucketOf(table);
        Map<TableName, CopyTask> bucket = new HashMap<>(buckets.get(index));
        if (task == null) {
            bucket.remove(table);
        } else {
            bucket.put(table, task);
        }
        List<Map<TableName, CopyTask>> changed = new ArrayList<>(buckets);
        int before = changed.set(index, Map.copyOf(bucket)).size();
        return new CopyTasks(changed, size - before + bucket.size());
    }

    private static int bucketOf(TableName table) {
        return Math.floorMod(table.hashCode(), BUCKETS);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof CopyTasks that && size == that.size && buckets.equals(that.buckets));
    }

    @Override
    public int hashCode() {
        return buckets.hashCode();
    }
}
