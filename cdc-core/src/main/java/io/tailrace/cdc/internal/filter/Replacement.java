package io.tailrace.cdc.internal.filter;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a masked column holds.
 *
 * @param text gives the text for a value that is not NULL
 * @param length the characters in each such text
 * @param constant the one text of all values; null if it depends on the value
 * @param keepsValuesApart whether a unique index still holds
 */
public record Replacement(
        Function<Object, String> text, int length, @Nullable String constant, boolean keepsValuesApart) {}
