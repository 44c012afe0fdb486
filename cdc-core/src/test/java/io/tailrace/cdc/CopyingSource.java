package io.tailrace.cdc;

/** A source that says it can copy tables. The test adds the chunks. */
final class CopyingSource extends MemorySource {
    @Override
    public boolean canCopyTables() {
        return true;
    }
}
