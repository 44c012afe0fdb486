package io.tailrace.cdc;

import org.jspecify.annotations.Nullable;

/** A failure that stops the pipeline. Its message names the cause and the fix, and holds no secret or row value. */
public class CdcException extends RuntimeException {
    public CdcException(String message) {
        super(message);
    }

    public CdcException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
