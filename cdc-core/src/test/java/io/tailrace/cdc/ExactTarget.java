package io.tailrace.cdc;

import java.util.Map;
import java.util.Set;

/** A target that keeps its checkpoints with its data. */
final class ExactTarget extends MemoryTarget implements IExactlyOnceTarget {
    volatile Map<String, String> checkpoints = Map.of();

    @Override
    public Map<String, String> claim(Set<String> partitions) throws Exception {
        calls.note("claim " + partitions);
        return checkpoints;
    }

    @Override
    void persistWith(ChangeBatch batch) throws Exception {
        write(batch.checkpoints());
    }

    @Override
    public void commit(Map<String, String> checkpoints) throws Exception {
        calls.note("commit");
        write(checkpoints);
    }

    private void write(Map<String, String> next) throws Exception {
        persist();
        checkpoints = next;
        // A failure here is a commit whose answer got lost.
        calls.note("written");
    }
}
