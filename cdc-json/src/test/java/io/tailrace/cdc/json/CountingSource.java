package io.tailrace.cdc.json;

import io.tailrace.cdc.ChangeReader;
import io.tailrace.cdc.IProcessor;
import io.tailrace.cdc.Position;
import io.tailrace.cdc.ReadRequest;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** A source of numbered transactions of two rows each, whose values count up from 0. */
record CountingSource(long transactions) implements IProcessor<CountingSource.Count> {
    record Count(long done) implements Position<Count> {
        @Override
        public Map<String, String> fields() {
            return Map.of("done", Long.toString(done));
        }

        @Override
        public boolean covers(String transaction) {
            return Long.parseLong(transaction) < done;
        }

        @Override
        public Count advancedTo(Count reached) {
            return reached.done > done ? reached : this;
        }
    }

    @Override
    public String type() {
        return "counting";
    }

    @Override
    public Count startPosition() {
        return new Count(0);
    }

    @Override
    public Count parsePosition(Map<String, String> fields) {
        return new Count(Long.parseLong(fields.get("done")));
    }

    @Override
    public ChangeReader<Count> open(ReadRequest<Count> request) {
        AtomicLong next = new AtomicLong(request.positions().values().stream()
                .mapToLong(Count::done)
                .min()
                .orElseThrow());
        return sink -> {
            long number = next.getAndIncrement();
            if (number >= transactions) {
                return false;
            }
            sink.begin(Long.toString(number));
            sink.record(Events.insert(2 * number));
            sink.record(Events.insert(2 * number + 1));
            sink.commit(new Count(number + 1));
            return true;
        };
    }
}
