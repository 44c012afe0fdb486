package io.tailrace.cdc.testkit;

/** A point among a pipeline's calls to its target. */
enum Moment {
    /** {@code save} has returned. */
    SAVED,
    /** {@code save} has returned for a batch that ends inside a transaction. */
    PART_SAVED,
    /** {@code save}, {@code flush} or {@code commit} has reported records durable. */
    ROWS_DURABLE,
    /** {@code onDdl} has returned. */
    DDL_TAKEN,
    /** {@code close} comes next. */
    CLOSING
}
