package io.tailrace.cdc.mysql.internal.table;

import org.jspecify.annotations.Nullable;

/**
 * Rows in key order.
 *
 * @param cursor where the next chunk starts, in ASCII letters, digits and {@code -_.}; null while no row has been read
 * @param last whether the table ended. Only a last chunk can be empty.
 */
public record Chunk(SentRows rows, @Nullable String cursor, boolean last) {}
