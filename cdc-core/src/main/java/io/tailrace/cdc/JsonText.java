package io.tailrace.cdc;

import static java.util.Objects.requireNonNull;

import io.tailrace.cdc.internal.JsonParser;
import org.jspecify.annotations.Nullable;

/** The value of a JSON column, as text. JSON's {@code null} is a value of this class; SQL's NULL is Java's null. */
public final class JsonText {
    private final String text;

    private JsonText(String text) {
        this.text = text;
    }

    /**
     * Returns the document with this text.
     *
     * @throws IllegalArgumentException if the text is not JSON
     */
    public static JsonText of(String text) {
        JsonParser.parse(text);
        // In valid JSON a line break can only be white space, and it would break a file of JSON lines.
        return new JsonText(text.replace('\n', ' ').replace('\r', ' '));
    }

    /** Like {@link #of} without the check, for a processor that knows the text to be valid JSON on one line. */
    public static JsonText unchecked(String text) {
        return new JsonText(requireNonNull(text, "text"));
    }

    public String text() {
        return text;
    }

    /**
     * Parses the document into maps, lists, strings, booleans, nulls and numbers: a Long or BigInteger, a Double, or a
     * BigDecimal where a double would lose digits.
     */
    public @Nullable Object value() {
        return JsonParser.parse(text);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JsonText that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
