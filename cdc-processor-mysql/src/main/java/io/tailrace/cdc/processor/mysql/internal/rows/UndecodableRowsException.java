package io.tailrace.cdc.processor.mysql.internal.rows;

/** The log is intact, but does not say enough to give the rows. The message names the cause and the lasting fix. */
public final class UndecodableRowsException extends RuntimeException {
    UndecodableRowsException(String message) {
        super(message);
    }
}
