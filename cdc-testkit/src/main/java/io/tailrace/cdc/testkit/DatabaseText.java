package io.tailrace.cdc.testkit;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** Puts a database into lines of text, through SQL alone, so that tests can compare two without trusting Tailrace. */
final class DatabaseText {
    private static final int LONGEST_SHOWN_BYTES = 60;

    /** Each leaves out the schema's name. */
    private static final List<String> DEFINITIONS = List.of(
            "default_collation_name FROM information_schema.schemata WHERE schema_name = ?",
            "table_name, table_type, table_collation, table_comment FROM information_schema.tables WHERE table_schema = ?",
            "table_name, ordinal_position, column_name, column_type, is_nullable, column_default, collation_name, extra,"
                    + " column_comment, generation_expression, srs_id FROM information_schema.columns WHERE table_schema = ?",
            "table_name, index_name, seq_in_index, column_name, non_unique, sub_part, collation, is_visible, expression"
                    + " FROM information_schema.statistics WHERE table_schema = ?",
            "table_name, constraint_name, constraint_type FROM information_schema.table_constraints WHERE table_schema = ?",
            "table_name, constraint_name, referenced_table_name, update_rule, delete_rule"
                    + " FROM information_schema.referential_constraints WHERE constraint_schema = ?",
            "constraint_name, check_clause FROM information_schema.check_constraints WHERE constraint_schema = ?",
            "table_name, partition_name, partition_expression, partition_description"
                    + " FROM information_schema.partitions WHERE table_schema = ?");

    private final Connection connection;

    private DatabaseText(Connection connection) {
        this.connection = connection;
    }

    static List<String> of(Connection connection, String database) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET time_zone = '+00:00', sql_mode = ''");
        }
        return new DatabaseText(connection).lines(database);
    }

    private List<String> lines(String database) throws SQLException {
        List<String> lines = new ArrayList<>();
        for (String definition : DEFINITIONS) {
            query("SELECT " + definition, database).stream()
                    .map(List::toString)
                    .sorted()
                    .forEach(lines::add);
        }
        for (List<String> table : query(
                "SELECT table_name FROM information_schema.tables WHERE table_schema = ?"
                        + " AND table_type = 'BASE TABLE' ORDER BY CAST(table_name AS BINARY)",
                database)) {
            StringJoiner values = new StringJoiner(", ");
            query(
                            "SELECT column_name, data_type FROM information_schema.columns WHERE table_schema = ? AND table_name = ?"
                                    + " ORDER BY ordinal_position",
                            database,
                            table.get(0))
                    .forEach(column -> values.add(exactText(quoted(column.get(0)), column.get(1))));
            query("SELECT " + values + " FROM " + quoted(database) + "." + quoted(table.get(0))).stream()
                    .map(row -> table.get(0) + " " + row)
                    .sorted()
                    .forEach(lines::add);
        }
        return lines;
    }

    private static String exactText(String column, String type) {
        if (type.matches("float|double")) {
            return "CAST(" + column + " * 1e0 AS CHAR)";
        } else if (type.matches("enum|set|bit")) {
            return "CAST(" + column + " AS UNSIGNED)";
        } else if (type.matches(".*int|decimal|date.*|time.*|year") && !type.endsWith("point")) {
            return "CAST(" + column + " AS CHAR)";
        }
        String bytes = type.equals("vector") ? "UNHEX(HEX(" + column + "))" : "CAST(" + column + " AS BINARY)";
        return "IF(LENGTH(" + bytes + ") > " + LONGEST_SHOWN_BYTES + ", SHA2(" + bytes + ", 256), HEX(" + bytes + "))";
    }

    private static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    private List<List<String>> query(String sql, String... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            ResultSet result = statement.executeQuery();
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(Objects.requireNonNullElse(result.getString(i), "(null)"));
                }
                rows.add(row);
            }
            return rows;
        }
    }
}
