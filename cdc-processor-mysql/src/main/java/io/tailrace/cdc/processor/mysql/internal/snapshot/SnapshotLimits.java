package io.tailrace.cdc.processor.mysql.internal.snapshot;

import io.tailrace.cdc.ConfigException;
import java.time.Duration;

/**
 * How hard a snapshot may use the source.
 *
 * @param rowsPerSecond 0 for no limit
 * @param quietTimeout how long to look for a moment in which a table that needs one is not being changed
 */
public record SnapshotLimits(int threads, int chunkRows, long chunkBytes, long rowsPerSecond, Duration quietTimeout) {
    public static final int MAX_THREADS = 64;
    public static final int MAX_CHUNK_ROWS = 1_000_000;
    public static final SnapshotLimits DEFAULT = new SnapshotLimits(1, 10_000, 2 << 20, 0, Duration.ofSeconds(30));

    public SnapshotLimits {
        require(threads >= 1 && threads <= MAX_THREADS, "snapshot_threads", "must be from 1 to " + MAX_THREADS + ".");
        require(
                chunkRows >= 1 && chunkRows <= MAX_CHUNK_ROWS,
                "snapshot_chunk_rows",
                "must be from 1 to " + MAX_CHUNK_ROWS + ".");
        require(chunkBytes > 0, "snapshot_chunk_size", "must be above zero.");
        require(rowsPerSecond >= 0, "snapshot_rate_limit", "cannot be negative.");
        require(!quietTimeout.isNegative(), "snapshot_quiet_timeout", "cannot be negative.");
    }

    private static void require(boolean holds, String key, String problem) {
        if (!holds) {
            throw new ConfigException(key, problem);
        }
    }
}
