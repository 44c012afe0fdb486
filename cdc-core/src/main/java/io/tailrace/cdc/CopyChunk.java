package io.tailrace.cdc;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A part of a table's copy, meant for some targets only. Immutable. */
public final class CopyChunk {
    private final TableName table;
    private final Map<String, String> progress;
    private final List<DdlEvent> ddl;
    private final List<ChangeRecord> records;
    private final boolean first;
    private final boolean last;

    private CopyChunk(Builder builder) {
        table = builder.table;
        progress = Map.copyOf(builder.progress);
        ddl = builder.ddl;
        records = builder.records;
        first = builder.first;
        last = builder.last;
    }

    public static Builder builder(TableName table) {
        return new Builder(table);
    }

    public TableName table() {
        return table;
    }

    /** Returns the targets that get the chunk, each with the processor's note of how far its copies are after it. */
    public Map<String, String> progress() {
        return progress;
    }

    /** Returns the statements that create the table. They are delivered before all else. */
    public List<DdlEvent> ddl() {
        return ddl;
    }

    public List<ChangeRecord> records() {
        return records;
    }

    public boolean isFirst() {
        return first;
    }

    public boolean isLast() {
        return last;
    }

    /** Builds a {@link CopyChunk}. */
    public static final class Builder {
        private final TableName table;
        private final Map<String, String> progress = new HashMap<>();
        private List<DdlEvent> ddl = List.of();
        private List<ChangeRecord> records = List.of();
        private boolean first;
        private boolean last;

        private Builder(TableName table) {
            this.table = table;
        }

        /** Adds a target. The note goes into its checkpoint, and comes back in {@link ReadRequest#copyProgress()}. */
        public Builder target(String name, String progressNote) {
            progress.put(name, progressNote);
            return this;
        }

        public Builder ddl(List<DdlEvent> ddl) {
            this.ddl = List.copyOf(ddl);
            return this;
        }

        /** Sets the rows. The pipeline makes each an upsert with {@code "snapshot": true} in its metadata. */
        public Builder records(List<ChangeRecord> records) {
            this.records = List.copyOf(records);
            return this;
        }

        /** Makes the chunk start the copy; see {@link ITarget#onCopyBegin}. */
        public Builder first(boolean first) {
            this.first = first;
            return this;
        }

        /** Makes the chunk end the copy; see {@link ITarget#onCopyEnd}. */
        public Builder last(boolean last) {
            this.last = last;
            return this;
        }

        public CopyChunk build() {
            return new CopyChunk(this);
        }
    }
}
