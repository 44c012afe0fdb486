package io.tailrace.cdc.internal;

import io.tailrace.cdc.ChangeRecord;
import io.tailrace.cdc.ChangeSink;
import io.tailrace.cdc.CopyChunk;
import io.tailrace.cdc.DdlEvent;
import io.tailrace.cdc.EventType;
import io.tailrace.cdc.Filter;
import io.tailrace.cdc.Position;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;

/** The sink that a reader writes to. It runs the filters and feeds the targets, all on the reading thread. */
final class Dispatcher<P extends Position<P>> implements ChangeSink<P> {
    /** Unwinds the reader from a big transaction when the pipeline is ending. */
    static final class Abandoned extends RuntimeException {
        Abandoned() {
            super("The pipeline is ending.", null, false, false);
        }
    }

    /** A transaction of fewer records is finished even when the pipeline is ending. */
    private static final int RECORDS_BETWEEN_STOP_CHECKS = 8192;

    private final String service;
    private final List<TargetFeed<P>> feeds;
    private final BooleanSupplier ending;
    private final Stage chain;
    private boolean inTransaction;
    private long nextSequence;
    private int recordsSinceStopCheck;

    Dispatcher(Plan<P> plan, List<TargetFeed<P>> feeds, BooleanSupplier ending) {
        this.service = plan.service();
        this.feeds = feeds;
        this.ending = ending;
        Stage stage = new FanOutStage<>(feeds, this::abandonIfEnding);
        for (int i = plan.filters().size() - 1; i >= 0; i--) {
            Filter filter = plan.filters().get(i);
            stage = TransactionInfoStage.MARKER.equals(filter)
                    ? new TransactionInfoStage(stage, plan.spillDirectory())
                    : new FilterStage(filter, stage);
        }
        chain = stage;
    }

    @Override
    public boolean begin(String transaction) {
        open();
        boolean wanted = false;
        for (TargetFeed<P> feed : feeds) {
            wanted |= feed.begin(transaction);
        }
        return wanted;
    }

    private void open() {
        if (inTransaction) {
            throw new IllegalStateException("The processor began a transaction before it committed the last one.");
        }
        inTransaction = true;
        nextSequence = 0;
        recordsSinceStopCheck = 0;
    }

    @Override
    public void record(ChangeRecord record) {
        requireTransaction();
        abandonIfEnding();
        ChangeRecord placed = record;
        if (record.sequence() < nextSequence || record.service() == null) {
            placed = record.toBuilder()
                    .sequence(Math.max(record.sequence(), nextSequence))
                    .service(Objects.requireNonNullElse(record.service(), service))
                    .build();
        }
        nextSequence = placed.sequence() + 1;
        if (placed.eventType() == EventType.GLOBAL) {
            chain.summary(placed);
        } else {
            chain.record(placed);
        }
    }

    @Override
    public void ddl(DdlEvent event) {
        requireTransaction();
        chain.ddl(
                event.service() != null
                        ? event
                        : event.toBuilder().service(service).build());
    }

    @Override
    public void commit(P position) {
        chain.endTransaction();
        inTransaction = false;
        for (TargetFeed<P> feed : feeds) {
            feed.commit(position);
        }
    }

    @Override
    public void copy(CopyChunk chunk) {
        open();
        feeds.forEach(feed -> feed.beginChunk(chunk));
        chunk.ddl().forEach(this::ddl);
        if (chunk.isFirst()) {
            feeds.forEach(feed -> feed.markCopy(chunk.table(), true));
        }
        chunk.records().forEach(this::record);
        chain.endTransaction();
        if (chunk.isLast()) {
            feeds.forEach(feed -> feed.markCopy(chunk.table(), false));
        }
        inTransaction = false;
        feeds.forEach(feed -> feed.commitChunk(chunk));
    }

    boolean isInTransaction() {
        return inTransaction;
    }

    /** Sends the finished transactions on their way. */
    void dispatch() {
        feeds.forEach(TargetFeed::queueFinished);
    }

    void close() {
        chain.close();
    }

    private void requireTransaction() {
        if (!inTransaction) {
            throw new IllegalStateException("The processor sent a change outside begin and commit.");
        }
    }

    private void abandonIfEnding() {
        if (++recordsSinceStopCheck == RECORDS_BETWEEN_STOP_CHECKS) {
            recordsSinceStopCheck = 0;
            if (ending.getAsBoolean()) {
                throw new Abandoned();
            }
        }
    }
}
