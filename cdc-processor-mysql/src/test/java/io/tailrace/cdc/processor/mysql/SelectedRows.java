package io.tailrace.cdc.processor.mysql;

import io.tailrace.cdc.JsonText;
import io.tailrace.cdc.JsonValues;
import io.tailrace.cdc.Row;
import io.tailrace.cdc.mysql.internal.sql.Quoting;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What SELECT returns for a database, spelled as the JSON format should spell it. It shares no code with the decoders. */
final class SelectedRows {
    private SelectedRows() {}

    /** Returns each table's rows, as maps from column to text. */
    static Map<String, List<Map<String, String>>> of(Connection connection, String database) throws SQLException {
        Map<String, Map<String, String>> types = new TreeMap<>();
        for (List<String> row : Sources.query(
                connection,
                "SELECT table_name, column_name, data_type"
                        + " FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)"
                        + " WHERE table_type = 'BASE TABLE' AND table_schema = '" + database
                        + "' ORDER BY ordinal_position")) {
            types.computeIfAbsent(row.get(0), table -> new LinkedHashMap<>()).put(row.get(1), row.get(2));
        }
        Map<String, List<Map<String, String>>> tables = new TreeMap<>();
        for (Map.Entry<String, Map<String, String>> table : types.entrySet()) {
            List<Map.Entry<String, String>> columns =
                    List.copyOf(table.getValue().entrySet());
            String select = columns.stream()
                    .map(column -> expression(Quoting.identifier(column.getKey()), column.getValue()))
                    .collect(Collectors.joining(
                            ", ", "SELECT ", " FROM " + database + "." + Quoting.identifier(table.getKey())));
            List<Map<String, String>> rows = new ArrayList<>();
            for (List<String> values : Sources.query(connection, select)) {
                Map<String, String> row = new LinkedHashMap<>();
                for (int i = 0; i < values.size(); i++) {
                    String value = values.get(i);
                    row.put(
                            columns.get(i).getKey(),
                            value == null ? null : respell(value, columns.get(i).getValue()));
                }
                rows.add(row);
            }
            tables.put(table.getKey(), rows);
        }
        return tables;
    }

    /** Returns a decoded row in the same form. */
    static Map<String, String> decoded(Row row) {
        Map<String, String> texts = new LinkedHashMap<>();
        row.forEach((column, value) -> texts.put(column, value == null ? null : text(value)));
        return texts;
    }

    private static String text(Object value) {
        if (value instanceof JsonText json) {
            return json.text();
        }
        return String.valueOf(value instanceof Float single ? (Object) single.doubleValue() : JsonValues.toJson(value));
    }

    private static String expression(String column, String type) {
        if (type.matches(".*(binary|blob)|vector|geom.*|.*(point|linestring|polygon)")) {
            return "LOWER(HEX(" + column + "))";
        } else if (type.matches(".*int|year|bit")) {
            return "CAST(" + column + " + 0 AS CHAR)";
        } else if (type.matches("float|double")) {
            // Widened, since SELECT prints only six digits of a FLOAT.
            return "CAST(" + column + " AS DOUBLE)";
        }
        // The server converts, or the driver would do so with Java's character sets.
        return "CONVERT(" + column + " USING utf8mb4)";
    }

    private static String respell(String value, String type) {
        return switch (type) {
            case "float", "double" -> Double.toString(Double.parseDouble(value));
            case "time" -> sixDigitsOrNone(value);
            case "datetime" -> sixDigitsOrNone(value).replace(' ', 'T');
            case "timestamp" -> sixDigitsOrNone(value).replace(' ', 'T') + "+00:00";
            case "set" -> Arrays.stream(value.split(",")).sorted().toList().toString();
            case "vector" -> {
                ByteBuffer bytes =
                        ByteBuffer.wrap(HexFormat.of().parseHex(value)).order(ByteOrder.LITTLE_ENDIAN);
                yield Stream.generate(bytes::getFloat)
                        .limit(bytes.remaining() / 4)
                        .toList()
                        .toString();
            }
            default -> value;
        };
    }

    private static String sixDigitsOrNone(String time) {
        int point = time.indexOf('.');
        return point < 0 ? time : (time + "00000").substring(0, point + 7).replace(".000000", "");
    }
}
