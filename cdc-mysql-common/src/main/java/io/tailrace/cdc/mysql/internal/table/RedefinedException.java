package io.tailrace.cdc.mysql.internal.table;

import io.tailrace.cdc.RetryableException;

/** DDL changed a table between two of the statements that read it. The connection is still good. */
final class RedefinedException extends RetryableException {
    RedefinedException(String what) {
        super(what + " changed while the table was read. Try again.");
    }
}
