package io.tailrace.cdc.processor.mysql.internal.source;

import com.mysql.cj.jdbc.NonRegisteringDriver;
import io.tailrace.cdc.CdcException;
import io.tailrace.cdc.mysql.internal.connection.ConnectionErrors;
import io.tailrace.cdc.mysql.internal.connection.ConnectionSettings;
import io.tailrace.cdc.mysql.internal.connection.TextRows;
import io.tailrace.cdc.processor.mysql.internal.binlog.Advice;
import io.tailrace.cdc.processor.mysql.internal.binlog.ServerVersion;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A connection for questions. It only reads. */
final class ServerSession implements AutoCloseable {
    private static final int MISSING_PRIVILEGE = 1227;

    /** A schema, a table or a column is denied. */
    private static final Set<Integer> SELECT_DENIED = Set.of(1044, 1142, 1143);

    private static final int UNKNOWN_SCHEMA = 1049;

    private final ConnectionSettings settings;
    private final Connection connection;
    private final Map<String, String> variables = new HashMap<>();
    private final int version;

    ServerSession(ConnectionSettings settings) {
        this.settings = settings;
        try {
            connection = settings.connect(new NonRegisteringDriver());
        } catch (SQLException e) {
            throw ConnectionErrors.explain(e, settings);
        }
        try {
            rows("SHOW GLOBAL VARIABLES WHERE Variable_name IN ('version', 'basedir', 'server_uuid', 'server_id',"
                            + " 'log_bin', 'binlog_format', 'binlog_row_metadata', 'binlog_row_image', 'gtid_mode',"
                            + " 'binlog_row_value_options', 'binlog_expire_logs_seconds', 'lower_case_table_names',"
                            + " 'log_replica_updates', 'log_slave_updates', 'innodb_native_foreign_keys')")
                    .forEach(row -> variables.put(row.get(0), row.get(1)));
            version =
                    ServerVersion.requireSupported(variable("version"), "The server at " + settings.address() + " is");
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    ConnectionSettings settings() {
        return settings;
    }

    Connection connection() {
        return connection;
    }

    int version() {
        return version;
    }

    /** Returns a global variable as it was at login; empty if the server has none of that name. */
    String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    /** Returns the rows as text, with NULL as empty. */
    List<List<String>> rows(String sql) {
        try {
            return query(sql);
        } catch (SQLException e) {
            throw ConnectionErrors.explain(e, settings);
        }
    }

    /** Like {@link #rows}, for a statement that needs a server-wide privilege. */
    List<List<String>> rowsNeeding(String privilege, String sql) {
        try {
            return query(sql);
        } catch (SQLException e) {
            throw e.getErrorCode() == MISSING_PRIVILEGE
                    ? Advice.missingGrant(settings, privilege, "*.*")
                    : ConnectionErrors.explain(e, settings);
        }
    }

    /** Tries the statement, since reading SHOW GRANTS misjudges roles and patterns. */
    boolean isSelectDenied(String sql) {
        try {
            query(sql);
            return false;
        } catch (SQLException e) {
            if (!SELECT_DENIED.contains(e.getErrorCode()) && e.getErrorCode() != UNKNOWN_SCHEMA) {
                throw ConnectionErrors.explain(e, settings);
            }
            return e.getErrorCode() != UNKNOWN_SCHEMA;
        }
    }

    /** Returns file, position, the two schema filters and the executed GTIDs. */
    List<String> logStatus() {
        List<List<String>> status =
                rowsNeeding("REPLICATION CLIENT", version >= 8_02_00 ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS");
        if (status.isEmpty()) {
            throw new CdcException("The binlog is off on " + settings.address() + ". Restart the server without"
                    + " skip-log-bin (on Amazon RDS, turn automated backups on).");
        }
        return status.get(0);
    }

    private List<List<String>> query(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            return TextRows.query(statement, sql);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw ConnectionErrors.explain(e, settings);
        }
    }
}
