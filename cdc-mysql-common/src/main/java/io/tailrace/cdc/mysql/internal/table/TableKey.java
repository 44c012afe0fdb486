package io.tailrace.cdc.mysql.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tailrace.cdc.Column;
import io.tailrace.cdc.Row;
import io.tailrace.cdc.TableName;
import io.tailrace.cdc.mysql.internal.connection.TextRows;
import io.tailrace.cdc.mysql.internal.sql.Quoting;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The key that the binlog names for a table: the primary one, or else the first unique one that could be. A cursor is
 * a checksum of the key's definition and then each part as text or stored bytes, in Base64 and with dots between.
 */
final class TableKey {
    private final String index;
    private final List<KeyPart> parts;
    private final boolean clustered;
    private final String fingerprint;

    private TableKey(String index, List<KeyPart> parts, boolean clustered) {
        this.index = index;
        this.parts = List.copyOf(parts);
        this.clustered = clustered;
        CRC32 checksum = new CRC32();
        for (KeyPart part : parts) {
            Column column = part.selected().column();
            checksum.update((part.indexed()
                            + part.descending()
                            + column.sourceType()
                            + column.scale()
                            + column.collation()
                            + column.labels())
                    .getBytes(UTF_8));
        }
        fingerprint = Long.toString(checksum.getValue(), Character.MAX_RADIX);
    }

    /**
     * Finds the index of the columns that the server marks as the key's.
     *
     * @param clustered whether any read of the table goes in key order
     */
    static TableKey read(
            Connection connection, TableName table, List<SelectedColumn> columns, Set<String> inKey, boolean clustered)
            throws SQLException {
        List<String> names =
                columns.stream().map(column -> column.column().name()).toList();
        // Unlike information_schema, this lists the indexes in the server's order of preference.
        Map<String, List<Map<String, String>>> indexes =
                TextRows.byLabel(connection, "SHOW INDEX FROM " + Quoting.table(table)).stream()
                        .filter(row -> "0".equals(row.get("non_unique")))
                        .collect(Collectors.groupingBy(
                                row -> row.getOrDefault("key_name", ""), LinkedHashMap::new, Collectors.toList()));
        for (Map.Entry<String, List<Map<String, String>>> index : indexes.entrySet()) {
            List<Map<String, String>> rows = index.getValue();
            if (rows.size() == inKey.size() && rows.stream().allMatch(row -> inKey.contains(row.get("column_name")))) {
                List<KeyPart> parts = new ArrayList<>();
                for (Map<String, String> row : rows) {
                    int position = names.indexOf(row.get("column_name"));
                    int prefix = Integer.parseInt(row.getOrDefault("sub_part", "0"));
                    parts.add(new KeyPart(columns.get(position), position, prefix, "D".equals(row.get("collation"))));
                }
                return new TableKey(index.getKey(), parts, clustered);
            }
        }
        throw new RedefinedException("The key of " + table);
    }

    List<String> columnNames() {
        return parts.stream().map(part -> part.selected().column().name()).toList();
    }

    /** Returns what a cursor needs selected after the table's columns. */
    List<String> cursorExpressions() {
        return parts.stream()
                .map(KeyPart::cursorExpression)
                .filter(Objects::nonNull)
                .toList();
    }

    /** Returns the cursor of a row that has the table's {@code width} columns and then the cursor's expressions. */
    String cursor(IntFunction<byte[]> selected, int width) {
        StringBuilder cursor = new StringBuilder(fingerprint);
        int further = width;
        for (KeyPart part : parts) {
            byte[] value = selected.apply(part.cursorExpression() == null ? part.position() : further++);
            cursor.append('.').append(Base64.getUrlEncoder().withoutPadding().encodeToString(value));
        }
        return cursor.toString();
    }

    boolean accepts(String cursor) {
        try {
            rowsAfter(cursor);
            return true;
        } catch (IllegalArgumentException foreign) {
            return false;
        }
    }

    /** Returns the clauses after a table's name that give its rows in key order: all, or those after the cursor. */
    String rowsAfter(@Nullable String cursor) {
        String hint = " FORCE INDEX (" + Quoting.identifier(index) + ")";
        if (cursor == null) {
            return hint + orderFrom(0);
        }
        List<String> literals = literals(cursor);
        List<String> alternatives = new ArrayList<>();
        StringBuilder tie = new StringBuilder();
        int constantParts = 0;
        for (int i = 0; i < parts.size(); i++) {
            String after = parts.get(i).after(literals.get(i));
            if (after != null) {
                alternatives.add(tie + after);
            } else if (alternatives.isEmpty()) {
                constantParts++;
            }
            tie.append(parts.get(i).equalTo(literals.get(i), true)).append(" AND ");
        }
        // Asked to order by an ENUM that has but one value left, the server would sort all that remains.
        return alternatives.isEmpty()
                ? " WHERE FALSE"
                : hint + " WHERE " + String.join(" OR ", alternatives) + orderFrom(constantParts);
    }

    /** Returns the condition for the row with the same key as this one. */
    String sameAs(Row row) {
        StringJoiner condition = new StringJoiner(" AND ");
        for (KeyPart part : parts) {
            SelectedColumn column = part.selected();
            String literal = column.literal(row.get(column.column().name()));
            condition.add((part.hasSignBit(literal) ? part.number() : column.quotedName()) + " = " + literal);
        }
        return condition.toString();
    }

    private String orderFrom(int first) {
        if (clustered
                && parts.stream().anyMatch(part -> part.prefix() > 0)
                && parts.stream().allMatch(KeyPart::sortsAsItsIndex)) {
            // The server never orders by an index of prefixes, and would sort all that remains for each chunk.
            return "";
        }
        return parts.stream()
                .skip(first)
                .map(part -> part.indexed() + (part.descending() ? " DESC" : ""))
                .collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    private List<String> literals(String cursor) {
        String[] pieces = cursor.split("\\.", -1);
        if (pieces.length != parts.size() + 1 || !pieces[0].equals(fingerprint)) {
            throw new IllegalArgumentException("The cursor belongs to another key.");
        }
        return IntStream.range(0, parts.size())
                .mapToObj(i -> parts.get(i).literal(Base64.getUrlDecoder().decode(pieces[i + 1])))
                .toList();
    }
}
