package io.tailrace.cdc.processor.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.cdc.testkit.MySqlServer;
import java.sql.SQLException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows are delivered if, and when, their transaction commits. */
class TransactionFateTest {
    private static void prepare(MySqlServer server, String db, long id, int bytes) {
        String xid = "'" + db + id + "'";
        server.execute(
                "XA START " + xid,
                "INSERT INTO " + db + ".t VALUES (" + id + ", REPEAT('x', " + bytes + "))",
                "XA END " + xid,
                "XA PREPARE " + xid);
    }

    private static void settle(MySqlServer server, String verb, String db, long id) {
        server.execute("XA " + verb + " '" + db + id + "'");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void xaIsDeliveredAtItsCommitAcrossRestartsAndRotations(boolean gtids) {
        MySqlServer server = Sources.server(gtids);
        String db = Sources.databaseWithTable(server);
        Follower follower = Follower.fromNow(server, db);
        prepare(server, db, 1, 10);
        prepare(server, db, 2, 6_000_000);
        prepare(server, db, 3, 100_000);
        Sources.insert(server, db, 4);
        assertThat(follower.newIds()).containsExactly(4L);
        assertThat(follower.checkpoint()).contains("restart_position");

        Sources.rotate(server);
        settle(server, "COMMIT", db, 1);
        assertThat(follower.newIds()).containsExactly(1L);

        settle(server, "ROLLBACK", db, 3);
        Sources.insert(server, db, 5);
        settle(server, "COMMIT", db, 2);
        assertThat(follower.newIds()).containsExactly(5L, 2L);
        assertThat(follower.checkpoint()).doesNotContain("restart_position");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void xaPreparedBeforeTheStartIsFoundInOlderFiles(boolean gtids) {
        MySqlServer server = Sources.server(gtids);
        String db = Sources.databaseWithTable(server);
        prepare(server, db, 1, 3);
        settle(server, "ROLLBACK", db, 1);
        prepare(server, db, 1, 5);
        Sources.rotate(server);
        prepare(server, db, 2, 1);
        Follower follower = Follower.fromNow(server, db);
        settle(server, "COMMIT", db, 2);
        settle(server, "COMMIT", db, 1);

        assertThat(follower.newRecords())
                .extracting(record -> record.record().get("v"))
                .containsExactly("x", "xxxxx");
    }

    @Test
    void xaWhosePrepareIsPurgedStopsThePipeline() {
        MySqlServer server = MySqlServer.shared();
        String db = Sources.databaseWithTable(server);
        prepare(server, db, 1, 1);
        Sources.purge(server);
        Follower follower = Follower.fromNow(server, db);
        settle(server, "COMMIT", db, 1);

        assertThatThrownBy(follower::catchUp).hasMessageContainingAll("XA PREPARE", "skip_transactions");
    }

    /** With GTIDs off a transaction may write to MyISAM in between, which is when a server can log undone rows. */
    @Test
    void undoneRowsStayOutAndMyIsamRowsStayIn() throws SQLException {
        MySqlServer server = Sources.withoutGtids();
        String db = Sources.databaseWithTable(server);
        server.execute("CREATE TABLE " + db + ".m (id INT) ENGINE = MyISAM");
        Follower follower = Follower.fromNow(server, db);
        server.execute(
                "USE " + db,
                "BEGIN",
                "INSERT INTO t (id) VALUES (1)",
                "SAVEPOINT `Ée`",
                "INSERT INTO t VALUES (-1, REPEAT('x', 5000000))",
                "SAVEPOINT b",
                "INSERT INTO m VALUES (101)",
                "INSERT INTO t (id) VALUES (-2)",
                "ROLLBACK TO eE",
                "INSERT INTO t (id) VALUES (2)",
                "COMMIT",
                "BEGIN",
                "SAVEPOINT first",
                "INSERT INTO t (id) VALUES (-3)",
                "INSERT INTO m VALUES (102)",
                "ROLLBACK TO first",
                "INSERT INTO t (id) VALUES (3)",
                "COMMIT",
                "BEGIN",
                "INSERT INTO t (id) VALUES (-4)",
                "INSERT INTO m VALUES (103)",
                "ROLLBACK");

        assertThat(follower.newIds()).containsExactly(101L, 1L, 2L, 102L, 3L, 103L);
    }

    @Test
    void aBigCompressedTransactionKeepsItsOrder() {
        MySqlServer server = MySqlServer.shared();
        String db = Sources.databaseWithTable(server);
        Follower follower = Follower.fromNow(server, db);
        server.execute(
                "SET binlog_transaction_compression = ON, cte_max_recursion_depth = 50000",
                "INSERT INTO " + db
                        + ".t WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000) SELECT i, REPEAT('x', 300) FROM n");

        assertThat(follower.newIds())
                .isEqualTo(LongStream.rangeClosed(1, 50_000).boxed().toList());
    }
}
