package io.tailrace.cdc.processor.mysql;

import static org.awaitility.Awaitility.await;

import io.tailrace.cdc.testkit.MySqlServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Shorthands for the test servers. */
final class Sources {
    private static MySqlServer withoutGtids;

    private Sources() {}

    /** A second shared server. Tests may purge its log, so none relies on what others wrote there. */
    static synchronized MySqlServer withoutGtids() {
        if (withoutGtids == null) {
            withoutGtids = MySqlServer.builder().gtids(false).start();
        }
        return withoutGtids;
    }

    static MySqlServer server(boolean gtids) {
        return gtids ? MySqlServer.shared() : withoutGtids();
    }

    static MySqlProcessor.Builder live(MySqlServer server) {
        return MySqlProcessor.builder(server.uri())
                .user(server.captureUser())
                .password(server.capturePassword())
                .start(Start.latest());
    }

    /** Creates a database with the table {@code t (id, v)}. */
    static String databaseWithTable(MySqlServer server) {
        String database = server.createDatabase("db");
        server.execute("CREATE TABLE " + database + ".t (id INT PRIMARY KEY, v LONGTEXT)");
        return database;
    }

    /** Inserts each id in a transaction of its own. */
    static void insert(MySqlServer server, String database, long... ids) {
        server.execute(LongStream.of(ids)
                .mapToObj(id -> "INSERT INTO " + database + ".t (id) VALUES (" + id + ")")
                .toArray(String[]::new));
    }

    static List<List<String>> query(MySqlServer server, String sql) {
        try (Connection connection = server.connect()) {
            return query(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static List<List<String>> query(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            ResultSet result = statement.executeQuery(sql);
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    /** Returns file, position, the schema filters and the executed GTIDs. */
    static List<String> status(MySqlServer server) {
        return query(server, server.isAtLeast("8.2") ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS")
                .get(0);
    }

    /** Starts a new file, and returns its name. */
    static String rotate(MySqlServer server) {
        server.execute("FLUSH BINARY LOGS");
        return status(server).get(0);
    }

    /** Closes the current file and copies it into the folder. */
    static Path closeAndCopy(MySqlServer server, Path folder) {
        Path copy = folder.resolve(status(server).get(0));
        rotate(server);
        server.copyDataFile(copy.getFileName().toString(), copy);
        return copy;
    }

    /** Purges every file before a new one. A reader that has just left can pin its file for a moment. */
    static void purge(MySqlServer server) {
        String newest = rotate(server);
        await().atMost(Duration.ofSeconds(60)).until(() -> {
            server.execute("PURGE BINARY LOGS TO '" + newest + "'");
            return query(server, "SHOW BINARY LOGS").size() == 1;
        });
    }
}
