package io.tailrace.cdc.processor.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tailrace.cdc.CdcException;
import io.tailrace.cdc.testkit.MySqlServer;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes that the log does not fully describe stop the pipeline before them. */
class UncapturableChangeTest {
    private MySqlServer server = MySqlServer.shared();
    private String db;
    private Follower follower;

    private void follow(String... setUp) {
        db = Sources.databaseWithTable(server);
        server.execute(Stream.concat(Stream.of("USE " + db), Stream.of(setUp)).toArray(String[]::new));
        follower = Follower.fromNow(server, db);
    }

    /** Runs the statements between two good inserts, and checks the stop and the way on. */
    private void assertStopsAndCanBeSkipped(List<String> statements, String... words) {
        Sources.insert(server, db, 1);
        String before = Sources.status(server).get(1);
        server.execute(
                Stream.concat(Stream.of("USE " + db), statements.stream()).toArray(String[]::new));
        Sources.insert(server, db, 2);

        Throwable error = catchThrowable(follower::catchUp);
        assertThat(error)
                .isInstanceOf(CdcException.class)
                .hasMessageContainingAll(words)
                .hasMessageNotContaining("private");
        assertThatThrownBy(follower::catchUp).hasMessage(error.getMessage());
        assertThat(follower.allIds()).containsExactly(1L);
        assertThat(follower.checkpoint()).contains("\"position\":\"" + before + "\"");

        String name = error.getMessage().replaceAll(".*add \"(.*)\" to.*", "$1");
        assertThat(follower.reading(Sources.live(server).skipTransactions(name)).newIds())
                .containsExactly(2L);
        assertThat(follower.metrics().total("skipped_transactions")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void statementFormat(boolean gtids) {
        server = Sources.server(gtids);
        follow();
        assertStopsAndCanBeSkipped(
                List.of(
                        "SET binlog_format = STATEMENT",
                        "SET @v = 'private'",
                        "INSERT INTO t VALUES (9, CONCAT(@v, 'private'))"),
                "INSERT on " + db + ".t",
                "logged as a statement",
                "SET PERSIST binlog_format = 'ROW'");
    }

    @Test
    void rowsBeforeAStatementInTheSameTransactionAreHeldBack() {
        follow();
        assertStopsAndCanBeSkipped(
                List.of(
                        "SET binlog_format = MIXED",
                        "BEGIN",
                        "INSERT INTO t VALUES (8, UUID())",
                        "UPDATE t SET v = 'private'",
                        "COMMIT"),
                "UPDATE on " + db + ".t");
    }

    @Test
    void aFunctionThatWrites() {
        follow("CREATE FUNCTION f() RETURNS INT DETERMINISTIC BEGIN INSERT INTO t (id) VALUES (9); RETURN 1; END");
        assertStopsAndCanBeSkipped(
                List.of("SET binlog_format = STATEMENT", "DO f()"), "SELECT", "logged as a statement");
    }

    @Test
    void createSelectInStatementFormat() {
        server = Sources.withoutGtids();
        follow();
        assertStopsAndCanBeSkipped(
                List.of("SET binlog_format = STATEMENT", "CREATE TABLE u AS SELECT * FROM t"), "logged as a statement");
    }

    @Test
    void aStatementThatAnXaRollbackCannotUndo() {
        server = Sources.withoutGtids();
        follow("CREATE TABLE m (id INT) ENGINE = MyISAM");
        server.execute(
                "USE " + db,
                "SET binlog_format = STATEMENT",
                "XA START 'm'",
                "INSERT INTO t (id) VALUES (9)",
                "INSERT INTO m VALUES (9)",
                "XA END 'm'",
                "XA PREPARE 'm'",
                "XA ROLLBACK 'm'");

        assertThatThrownBy(follower::catchUp).hasMessageContaining("logged as a statement");
    }

    @Test
    void rowsLoggedWhileMetadataWasNotFull() {
        follow();
        assertStopsAndCanBeSkipped(
                List.of(
                        "SET GLOBAL binlog_row_metadata = MINIMAL",
                        "INSERT INTO t (id) VALUES (9)",
                        "SET GLOBAL binlog_row_metadata = FULL"),
                db + ".t",
                "SET PERSIST binlog_row_metadata = 'FULL';");
    }

    @Test
    void aJsonDifferenceWithoutItsDocument() {
        follow(
                "CREATE TABLE j (id INT PRIMARY KEY, doc JSON)",
                "INSERT INTO j VALUES (9, JSON_OBJECT('a', 1, 'pad', REPEAT('x', 200)))");
        assertStopsAndCanBeSkipped(
                List.of(
                        "SET binlog_row_image = MINIMAL, binlog_row_value_options = PARTIAL_JSON",
                        "UPDATE j SET doc = JSON_SET(doc, '$.a', 2)"),
                db + ".j.doc",
                "binlog_row_image");
    }

    @Test
    void aKeylessTableHasTheDocumentEvenInAMinimalImage() throws SQLException {
        try (CheckedSession session = new CheckedSession(server, server.createDatabase("json"))) {
            session.run("CREATE TABLE j (a JSON, n INT, b JSON)");
            session.run("INSERT INTO j VALUES ('[1]', 0, JSON_OBJECT('a', 1, 'pad', REPEAT('x', 200)))");
            session.run("SET binlog_row_image = MINIMAL, binlog_row_value_options = PARTIAL_JSON");
            assertThat(session.run("UPDATE j SET b = JSON_SET(b, '$.a', 2)")).hasSize(1);
        }
    }

    @Test
    void anEventWithNoColumnsIsOneRowSinceTheServerLogsNoMore() {
        follow("CREATE TABLE d (id INT DEFAULT 7)");
        server.execute("SET binlog_row_image = MINIMAL", "INSERT INTO " + db + ".d VALUES ()");
        assertThat(follower.newRecords())
                .singleElement()
                .satisfies(record -> assertThat(record.record()).isEmpty());
        assertThatThrownBy(() ->
                        server.execute("SET binlog_row_image = MINIMAL", "INSERT INTO " + db + ".d VALUES (), ()"))
                .hasMessageContaining("binary log failed");
    }

    @Test
    void statementsInSystemSchemasPass() {
        follow("CREATE TABLE IF NOT EXISTS mysql.rds_heartbeat2 (id INT PRIMARY KEY, value BIGINT)");
        Follower everything = Follower.fromNow(server, "*");
        server.execute(
                "SET binlog_format = STATEMENT",
                "INSERT INTO mysql.rds_heartbeat2(id, value) values (1,123) ON DUPLICATE KEY UPDATE value = 123",
                "SET binlog_format = ROW, binlog_rows_query_log_events = ON",
                "UPDATE mysql.rds_heartbeat2 SET value = 5",
                "ANALYZE TABLE " + db + ".t",
                "FLUSH PRIVILEGES",
                "DROP TABLE mysql.rds_heartbeat2");
        Sources.insert(server, db, 1);

        assertThat(everything.catchUp()).hasSize(1);
    }
}
