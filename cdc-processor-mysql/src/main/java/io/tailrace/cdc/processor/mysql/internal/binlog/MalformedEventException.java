package io.tailrace.cdc.processor.mysql.internal.binlog;

import io.tailrace.cdc.CdcException;

/** An event's bytes do not follow the format. Whoever knows the event's position adds it. */
public final class MalformedEventException extends RuntimeException {
    public MalformedEventException(String message) {
        super(message);
    }

    /** Returns the error that the user sees for this, or for any other slip of a parser. */
    public static CdcException at(String file, long position, RuntimeException cause) {
        return new CdcException(
                "The event that ends at " + file + ":" + position + " cannot be decoded (" + cause.getMessage()
                        + "). The log is corrupt, or from a newer MySQL: use an intact copy, or a newer Tailrace.",
                cause);
    }
}
