package io.tailrace.cdc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** An at-least-once target. What it holds durably is in {@link #stored()}, by {@link Shop#label}. */
class MemoryTarget implements ITarget {
    final Calls calls = new Calls();
    final List<ChangeBatch> batches = new CopyOnWriteArrayList<>();
    private final List<String> stored = Collections.synchronizedList(new ArrayList<>());
    private final List<String> buffered = new ArrayList<>();
    volatile Supplier<Ack> ack = () -> Ack.DURABLE;
    volatile boolean wantsSummaries;
    volatile boolean alive = true;
    volatile TargetContext context;

    MemoryTarget buffering() {
        ack = () -> Ack.BUFFERED;
        return this;
    }

    List<String> stored() {
        return List.copyOf(stored);
    }

    List<ChangeRecord> records() {
        return batches.stream().flatMap(batch -> batch.records().stream()).toList();
    }

    /** Returns the calls without those that depend on the clock. */
    List<String> lifecycle() {
        return calls.all().stream().filter(call -> !call.equals("alive")).toList();
    }

    @Override
    public void start(TargetContext context) throws Exception {
        this.context = context;
        calls.note("start");
    }

    @Override
    public Ack save(ChangeBatch batch) throws Exception {
        List<String> labels = batch.records().stream().map(Shop::label).toList();
        buffered.addAll(labels);
        batches.add(batch);
        calls.note("save " + String.join(",", labels));
        Ack answer = ack.get();
        if (answer == Ack.DURABLE) {
            persistWith(batch);
        }
        return answer;
    }

    void persistWith(ChangeBatch batch) throws Exception {
        persist();
    }

    final void persist() {
        stored.addAll(buffered);
        buffered.clear();
    }

    @Override
    public void flush() throws Exception {
        calls.note("flush");
        persist();
    }

    @Override
    public void onDdl(DdlEvent event) throws Exception {
        buffered.add(event.statement());
        calls.note("ddl " + event.statement());
    }

    @Override
    public void onCopyBegin(TableName table) throws Exception {
        calls.note("copyBegin " + table);
    }

    @Override
    public void onCopyEnd(TableName table) throws Exception {
        calls.note("copyEnd " + table);
    }

    @Override
    public boolean alive() throws Exception {
        calls.note("alive");
        return alive;
    }

    @Override
    public boolean wantsTransactionSummaries() {
        calls.threads.add(Thread.currentThread());
        return wantsSummaries;
    }

    @Override
    public void close() throws Exception {
        buffered.clear();
        calls.note("close");
    }
}
