package io.tailrace.cdc.processor.mysql.internal.binlog;

import io.tailrace.cdc.CdcException;
import io.tailrace.cdc.mysql.internal.connection.ConnectionSettings;
import io.tailrace.cdc.mysql.internal.sql.Quoting;

/** Fixes that more than one error gives. */
public final class Advice {
    public static final String AFTER_PURGE = "Those changes cannot be read from this source any more. Read them from a"
            + " backup of the files (uri: file:<folder>) or a replica that has them, or reload the targets and delete"
            + " their checkpoints. To keep logs for longer, raise binlog_expire_logs_seconds.";

    private Advice() {}

    public static String setPersist(String variable, String value) {
        return "Run: SET PERSIST " + variable + " = " + value + "; (on Amazon RDS, set it in the parameter group).";
    }

    /** {@code on} is SQL already. */
    public static CdcException missingGrant(ConnectionSettings settings, String privilege, String on) {
        return new CdcException("User '" + settings.user() + "' lacks the " + privilege + " privilege on MySQL at "
                + settings.address() + ". Run: GRANT " + privilege + " ON " + on + " TO "
                + Quoting.identifier(settings.user()) + "@`%`; (with the account's own host, if it is not %).");
    }
}
