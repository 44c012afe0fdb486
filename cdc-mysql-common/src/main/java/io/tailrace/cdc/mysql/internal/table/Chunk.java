package io.tailrace.cdc.mysql.internal.table;

import io.tailrace.cdc.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows in key order.
 *
 * @param cursor where the next chunk starts, in ASCII letters, digits and {@code -_.}; null while no row has been read
 * @param last whether the table ended. Only a last chunk can be empty.
 */
public record Chunk(List<Row> rows, @Nullable String cursor, boolean last) {}
