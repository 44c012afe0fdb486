package io.tailrace.cdc.processor.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.cdc.ChangeRecord;
import io.tailrace.cdc.DdlEvent;
import io.tailrace.cdc.DdlKind;
import io.tailrace.cdc.EventType;
import io.tailrace.cdc.Row;
import io.tailrace.cdc.TableName;
import io.tailrace.cdc.mysql.internal.table.RowStream;
import io.tailrace.cdc.mysql.internal.table.TableDefinition;
import io.tailrace.cdc.mysql.internal.table.TableReader;
import io.tailrace.cdc.testkit.MySqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Runs statements one by one. After each, a restarted pipeline's records must turn what SELECT returned before it into
 * what SELECT returns after it.
 */
final class CheckedSession implements AutoCloseable {
    private final String database;
    private final Connection writer;
    private final Connection reader;
    private final Connection typedConnection;
    private final TableReader typedReader;
    private final Follower follower;
    private final Set<String> unloggedTables = new HashSet<>();
    private final MySqlServer server;
    private Map<String, List<Map<String, String>>> selected = new TreeMap<>();
    private List<String> logStatus = List.of();

    CheckedSession(MySqlServer server, String database) throws SQLException {
        this.server = server;
        this.database = database;
        follower = Follower.fromNow(server, database);
        writer = server.connect();
        writer.setCatalog(database);
        reader = server.connect();
        execute(reader, "SET time_zone = '+00:00'");
        typedConnection = server.connect();
        // What a server's global settings could give any new session.
        execute(
                typedConnection,
                "SET time_zone = '+05:45', sql_mode = 'ANSI,TRADITIONAL,PAD_CHAR_TO_FULL_LENGTH,NO_BACKSLASH_ESCAPES', sql_select_limit = 1"
                        + " /*!80030 , show_gipk_in_create_table_and_information_schema = OFF */");
        typedReader = new TableReader(typedConnection);
    }

    /** Names tables that the server changes without logging it. Their logged changes are still checked. */
    void allowUnloggedDeletesAndUpdatesIn(String... tables) {
        unloggedTables.addAll(List.of(tables));
    }

    List<Object> events() {
        return follower.events();
    }

    /** Returns the statement's records and schema changes. */
    List<Object> run(String sql) throws SQLException {
        execute(writer, sql);
        List<String> status = Sources.status(server);
        List<Object> events = status.equals(logStatus) ? List.of() : follower.catchUp();
        logStatus = status;
        Map<String, List<Map<String, String>>> expected = selected;
        selected = SelectedRows.of(reader, database);

        Set<String> redefined = new HashSet<>();
        for (Object event : events) {
            if (event instanceof ChangeRecord record) {
                apply(record, expected.get(record.tableName()));
            } else if (event instanceof DdlEvent ddl && ddl.kind() == DdlKind.CREATE_TABLE) {
                expected.putIfAbsent(ddl.tableName(), new ArrayList<>());
            } else {
                ((DdlEvent) event).changedTables().forEach(table -> redefined.add(table.table()));
            }
        }
        Set<String> tables = new TreeSet<>(expected.keySet());
        tables.addAll(selected.keySet());
        tables.removeAll(redefined);
        for (String table : tables) {
            String what = table + " after " + sql.substring(0, Math.min(sql.length(), 200));
            assertThat(expected).as(what).containsKey(table);
            assertThat(selected).as(what).containsKey(table);
            if (!unloggedTables.contains(table) || sql.startsWith("INSERT")) {
                assertSameRows(what, expected.get(table), selected.get(table));
            }
            assertReaderAgrees(what, new TableName(database, table), events);
        }
        return events;
    }

    /** The table's definition must equal the records' schema, and its rows must hold the very values they left. */
    private void assertReaderAgrees(String what, TableName name, List<Object> events) throws SQLException {
        List<ChangeRecord> records = Follower.only(ChangeRecord.class, events).stream()
                .filter(record -> name.table().equals(record.tableName()))
                .toList();
        if (records.isEmpty()) {
            return;
        }
        TableDefinition table = TableDefinition.read(typedConnection, name);
        List<Row> rows = scan(table);
        assertThat(scanAsText(table)).as(what).isEqualTo(rows);
        assertThat(rows).as(what).hasSameSizeAs(selected.get(name.table()));
        List<Row> written = new ArrayList<>();
        for (ChangeRecord record : records) {

            assertThat(record.record().schema()).as(what).isEqualTo(table.schema());
            if (record.eventType() != EventType.INSERT) {
                Row old = record.eventType() == EventType.UPDATE ? record.before() : record.record();
                written.removeIf(row -> agree(row, old) || !row.keySet().containsAll(old.keySet()));
            }
            if (record.eventType() != EventType.DELETE) {
                written.add(record.record());
            }
        }
        for (Row logged : written) {
            assertThat(rows.stream().anyMatch(row -> agree(row, logged)))
                    .as("%s has %s", what, logged)
                    .isTrue();
        }
        if (!table.schema().primaryKey().isEmpty()) {
            assertThat(typedReader.withKeys(table, rows, false)).as(what).hasSameSizeAs(rows);
        }
    }

    private List<Row> scan(TableDefinition table) throws SQLException {
        try (RowStream stream = typedReader.scan(table)) {
            return stream.next(Integer.MAX_VALUE, Long.MAX_VALUE);
        }
    }

    private List<Row> scanAsText(TableDefinition table) throws SQLException {
        execute(reader, "SET GLOBAL max_prepared_stmt_count = 0");
        try {
            return scan(table);
        } finally {
            execute(reader, "SET GLOBAL max_prepared_stmt_count = DEFAULT");
        }
    }

    private static boolean agree(Row row, Row logged) {
        return logged.entrySet().stream()
                .allMatch(column -> Objects.deepEquals(column.getValue(), row.get(column.getKey())));
    }

    private static void apply(ChangeRecord record, List<Map<String, String>> rows) {
        Map<String, String> row = new LinkedHashMap<>();
        if (record.eventType() != EventType.INSERT) {
            Row old = record.eventType() == EventType.UPDATE ? record.before() : record.record();
            row = take("old row of " + record, rows, SelectedRows.decoded(old));
        }
        if (record.eventType() != EventType.DELETE) {
            row.putAll(SelectedRows.decoded(record.record()));
            rows.add(row);
        }
    }

    private static void assertSameRows(
            String what, List<Map<String, String>> decoded, List<Map<String, String>> selected) {
        List<Map<String, String>> left = new ArrayList<>(selected);
        decoded.forEach(row -> take(what, left, row));
        assertThat(left).as("rows without a record in " + what).isEmpty();
    }

    /** Removes a row that agrees in all the columns that the log has. */
    private static Map<String, String> take(String what, List<Map<String, String>> rows, Map<String, String> decoded) {
        Map<String, String> nearest = rows.stream()
                .min(Comparator.comparing(row -> differing(decoded, row).size()))
                .orElseThrow(() -> new AssertionError("no row for a record in " + what));
        for (String column : differing(decoded, nearest)) {
            assertThat(decoded.get(column))
                    .as(column + " in " + what)
                    .isEqualTo(nearest.getOrDefault(column, "(none)"));
        }
        rows.remove(nearest);
        return nearest;
    }

    private static List<String> differing(Map<String, String> decoded, Map<String, String> row) {
        return decoded.keySet().stream()
                .filter(column -> !row.containsKey(column) || !Objects.equals(decoded.get(column), row.get(column)))
                .toList();
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        writer.close();
        reader.close();
        typedConnection.close();
    }
}
