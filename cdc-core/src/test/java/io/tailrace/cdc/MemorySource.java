package io.tailrace.cdc;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A log in memory, whose transactions are numbered from 1. Each reader starts at the first. */
class MemorySource implements IProcessor<Done> {
    final Calls calls = new Calls();
    private final List<List<Object>> log = new CopyOnWriteArrayList<>();
    volatile Done start = Done.of();
    volatile ReadRequest<Done> request;

    /** Whether a reader waits for more at the log's end. */
    volatile boolean live;

    volatile int transactionsPerPoll = Integer.MAX_VALUE;

    /** Polls in place of the log, when set. */
    volatile ChangeReader<Done> script;

    /** Adds a transaction of records and schema changes, or a consumer that takes steps of a copy. */
    MemorySource add(Object... changes) {
        log.add(List.of(changes));
        return this;
    }

    @Override
    public String type() {
        return "memory";
    }

    @Override
    public Done startPosition() throws Exception {
        calls.note("startPosition");
        return start;
    }

    @Override
    public Done parsePosition(Map<String, String> fields) {
        return Done.parse(fields.get("done"));
    }

    @Override
    public ChangeReader<Done> open(ReadRequest<Done> request) throws Exception {
        this.request = request;
        calls.note("open");
        return new Reader();
    }

    private final class Reader implements ChangeReader<Done> {
        private int read;

        @Override
        public boolean poll(ChangeSink<Done> sink) throws Exception {
            if (script != null) {
                return script.poll(sink);
            }
            if (read == log.size()) {
                Thread.sleep(live ? 2 : 0);
                return live;
            }
            for (int i = 0; i < transactionsPerPoll && read < log.size(); i++) {
                List<Object> changes = log.get(read++);
                if (!changes.isEmpty() && changes.get(0) instanceof Consumer<?> step) {
                    @SuppressWarnings("unchecked")
                    Consumer<TableCopies> steps = (Consumer<TableCopies>) step;
                    steps.accept(sink.copies());
                } else {
                    send(changes, sink);
                }
            }
            return true;
        }

        private void send(List<Object> changes, ChangeSink<Done> sink) throws Exception {
            if (sink.begin(String.valueOf(read))) {
                for (Object change : changes) {
                    calls.note("send " + Shop.label(change));
                    if (change instanceof ChangeRecord record) {
                        sink.record(record);
                    } else {
                        sink.ddl((DdlEvent) change);
                    }
                }
            }
            calls.note("commit " + read);
            sink.commit(Done.of(read));
        }

        @Override
        public void close() throws Exception {
            calls.note("close");
        }
    }
}
