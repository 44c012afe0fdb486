package io.tailrace.cdc.target.mysql.internal;

import io.tailrace.cdc.Problem;
import io.tailrace.cdc.mysql.internal.sql.SystemSchemas;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Finds what would keep a server from being a replica, without changing anything. */
final class ReplicaChecks {
    private ReplicaChecks() {}

    static List<Problem> run(Session session) throws SQLException {
        List<Problem> problems = new ArrayList<>();
        if (session.value("@@super_read_only").equals("1")) {
            problems.add(
                    Problem.error(session + " is read-only. Turn super_read_only off, or point 'uri' at the primary."));
        } else if (session.value("@@read_only").equals("1")) {
            problems.add(
                    Problem.warning(session + " has read_only on, so only a user with CONNECTION_ADMIN can write."));
        }
        for (String probe : List.of(
                "CREATE TABLE IF NOT EXISTS " + Ledger.TABLE + " (n INT PRIMARY KEY)",
                "UPDATE " + Ledger.TABLE + " SET owner = owner",
                "INSERT INTO " + Ledger.TABLE + " () VALUES ()")) {
            if (isDenied(session, probe)) {
                problems.add(Problem.error("User '" + session.settings().user() + "' cannot keep checkpoints on "
                        + session + ". Run: GRANT ALL ON " + SystemSchemas.TAILRACE + ".* TO "
                        + session.value("CURRENT_USER()") + ";"));
                break;
            }
        }
        return problems;
    }

    /** Preparing a statement checks its privileges and does not run it. */
    private static boolean isDenied(Session session, String statement) throws SQLException {
        try {
            session.execute("PREPARE probe FROM " + Sql.text(statement));
            return false;
        } catch (SQLException e) {
            if (Errors.mayPass(e, session.settings())) {
                throw e;
            }
            return Errors.isDenied(e);
        }
    }
}
