package io.tailrace.cdc.target.mysql;

import io.tailrace.cdc.mysql.internal.connection.TextRows;
import io.tailrace.cdc.testkit.MySqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The shared source, and a shared replica whose defaults differ from it in every way that could leak into the data. */
final class Servers {
    static final String USER = "writer";
    static final String PASSWORD = "writer-secret";
    static final int MAX_PACKET = 4 << 20;

    private static MySqlServer replica;
    private static MySqlServer withoutGtids;

    private Servers() {}

    static MySqlServer source() {
        return MySqlServer.shared();
    }

    /** Tests may purge the log of the one without GTIDs. */
    static synchronized MySqlServer source(boolean gtids) {
        if (!gtids && withoutGtids == null) {
            withoutGtids = MySqlServer.builder().gtids(false).start();
        }
        return gtids ? source() : withoutGtids;
    }

    static synchronized MySqlServer replica() {
        if (replica == null) {
            replica = newReplica(MySqlServer.builder());
        }
        return replica;
    }

    static MySqlServer newReplica(MySqlServer.Builder builder) {
        MySqlServer server = builder.option("--server-id=2")
                .option("--character-set-server=koi8r")
                .option("--collation-server=koi8r_bin")
                .option("--default-time-zone=-07:00")
                .option("--sql-mode=ANSI,TRADITIONAL,PAD_CHAR_TO_FULL_LENGTH")
                .option("--default-storage-engine=MyISAM")
                .option("--auto-increment-increment=5")
                .option("--loose-sql-generate-invisible-primary-key=ON")
                .option("--max-allowed-packet=" + MAX_PACKET)
                .option("--log-bin-trust-function-creators")
                .start();
        server.execute("CREATE USER " + USER + " IDENTIFIED BY '" + PASSWORD + "'", "GRANT ALL ON *.* TO " + USER);
        return server;
    }

    /** Returns rows as text; bytes that are no text must be asked for in hexadecimal. */
    static List<List<String>> query(MySqlServer server, String sql) {
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute("SET time_zone = '+00:00', sql_mode = ''");
            return TextRows.query(statement, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static long status(MySqlServer server, String name) {
        return Long.parseLong(
                query(server, "SHOW GLOBAL STATUS LIKE '" + name + "'").get(0).get(1));
    }
}
