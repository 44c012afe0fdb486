package io.tailrace.cdc;

/** Something that a check found. Immutable. */
public final class Problem {
    private final boolean error;
    private final String message;

    private Problem(boolean error, String message) {
        this.error = error;
        this.message = message;
    }

    /** Returns a problem that would stop the pipeline. The message names the cause and the fix. */
    public static Problem error(String message) {
        return new Problem(true, message);
    }

    /** Returns a risk that the pipeline can run with. The message names the cause and the fix. */
    public static Problem warning(String message) {
        return new Problem(false, message);
    }

    public boolean isError() {
        return error;
    }

    public String message() {
        return message;
    }

    @Override
    public String toString() {
        return (error ? "error: " : "warning: ") + message;
    }
}
