package io.tailrace.cdc.processor.mysql.internal.source;

import io.tailrace.cdc.CdcException;
import io.tailrace.cdc.Problem;
import io.tailrace.cdc.TableFilter;
import io.tailrace.cdc.TableName;
import io.tailrace.cdc.mysql.internal.sql.Quoting;
import io.tailrace.cdc.mysql.internal.sql.SystemSchemas;
import io.tailrace.cdc.processor.mysql.internal.binlog.Advice;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compares the tables that the user asked for with those that the server has, shows and logs. */
final class TableChecks {
    private static final int NAMES_SHOWN = 10;
    private static final Pattern PLAIN_SCHEMA = Pattern.compile("([^*?\\\\.]+)\\..*", Pattern.DOTALL);

    private final ServerSession session;
    private final Capture capture;
    private final boolean running;
    private final List<Problem> problems = new ArrayList<>();

    TableChecks(ServerSession session, Capture capture, boolean running) {
        this.session = session;
        this.capture = capture;
        this.running = running;
    }

    List<Problem> run() {
        List<TableName> visible = session.baseTables();
        List<TableName> captured = visible.stream().filter(capture::includes).toList();
        for (String pattern : capture.patterns().isEmpty() ? List.of("*.*") : capture.patterns()) {
            if (visible.stream().noneMatch(TableFilter.of(List.of(pattern), List.of())::matches)) {
                explainNoMatch(pattern);
            }
        }
        checkSchemaFilters(captured);
        if (!running) {
            checkCascades();
            checkReadable(captured);
            checkKeys(captured);
        }
        return problems;
    }

    private void explainNoMatch(String pattern) {
        List<String> schemas = session.rows("SHOW DATABASES").stream()
                .map(row -> row.get(0))
                .filter(schema -> !SystemSchemas.contains(schema))
                .toList();
        Matcher plain = PLAIN_SCHEMA.matcher(pattern);
        String schema = plain.matches() ? Quoting.identifier(plain.group(1)) : null;
        boolean denied = schema != null
                ? session.isSelectDenied("SHOW TABLES FROM " + schema)
                : schemas.isEmpty() && session.isSelectDenied("SELECT 1 FROM mysql.db LIMIT 0");
        if (denied) {
            missingSelect((schema == null ? "*" : schema) + ".*");
        } else if (!capture.patterns().isEmpty()) {
            String message = "The pattern '" + pattern + "' in 'tables' matches no table on "
                    + session.settings().address() + ". Check its spelling and letter case; this user sees the schemas "
                    + some(schemas) + ".";
            // The tables may be created later, so a pipeline runs. A check calls it an error unless the schema is
            // there.
            boolean awaitsTables = schema == null || (schemas.contains(plain.group(1)) && pattern.endsWith("*"));
            problems.add(running || awaitsTables ? Problem.warning(message) : Problem.error(message));
        }
    }

    private void checkSchemaFilters(List<TableName> captured) {
        Map<String, String> status;
        try {
            status = session.logStatus();
        } catch (CdcException alreadyReported) {
            return;
        }
        List<String> only = schemaList(status.getOrDefault("binlog_do_db", ""));
        List<String> ignored = schemaList(status.getOrDefault("binlog_ignore_db", ""));
        if (only.isEmpty() && ignored.isEmpty()) {
            return;
        }
        List<String> unlogged = captured.stream()
                .map(TableName::schema)
                .distinct()
                .filter(schema -> only.isEmpty() ? ignored.contains(schema) : !only.contains(schema))
                .toList();
        String message = session.settings().address() + " runs with "
                + (only.isEmpty() ? "binlog-ignore-db " + some(ignored) : "binlog-do-db " + some(only))
                + ", so it does not log " + (unlogged.isEmpty() ? "" : "the schemas " + some(unlogged) + " or ")
                + "DDL from a session that has another default schema. Restart it without that option.";
        problems.add(
                unlogged.isEmpty() || capture.patterns().isEmpty() ? Problem.warning(message) : Problem.error(message));
    }

    private void checkCascades() {
        List<TableName> children = CascadingKey.unloggedOn(session).stream()
                .map(CascadingKey::child)
                .filter(capture::includes)
                .distinct()
                .toList();
        if (!children.isEmpty()) {
            problems.add(Problem.warning(
                    "MySQL before 9.6 does not log the rows of " + some(children) + " that a cascading foreign key"
                            + " deletes or updates. A MySQL target with the same keys applies them itself; in any other, CHANGES WILL BE"
                            + " MISSING. Change those rows explicitly, or upgrade to 9.6."));
        }
    }

    private void checkReadable(List<TableName> captured) {
        captured.stream()
                .filter(table -> session.isSelectDenied("SELECT * FROM " + Quoting.table(table) + " LIMIT 0"))
                .map(table -> Quoting.identifier(table.schema()) + ".*")
                .distinct()
                .forEach(this::missingSelect);
    }

    private void checkKeys(List<TableName> captured) {
        // This also counts a unique key on NOT NULL columns, which the server logs as the primary one.
        Set<TableName> keyed = new HashSet<>(session.tables(
                "SELECT DISTINCT table_schema, table_name FROM information_schema.columns WHERE column_key = 'PRI'"));
        List<TableName> keyless =
                captured.stream().filter(table -> !keyed.contains(table)).toList();
        if (!keyless.isEmpty()) {
            problems.add(Problem.warning("These tables have no primary key, so their records cannot say which row"
                    + " changed: " + some(keyless) + ". To add one that applications do not see, run: ALTER TABLE "
                    + Quoting.table(keyless.get(0))
                    + " ADD my_row_id BIGINT UNSIGNED AUTO_INCREMENT INVISIBLE PRIMARY KEY;"));
        }
    }

    private void missingSelect(String on) {
        problems.add(Problem.error(String.valueOf(
                Advice.missingGrant(session.settings(), "SELECT", on).getMessage())));
    }

    private static List<String> schemaList(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(",", -1));
    }

    private static String some(List<?> names) {
        return names.size() <= NAMES_SHOWN
                ? names.toString()
                : names.subList(0, NAMES_SHOWN) + " and " + (names.size() - NAMES_SHOWN) + " more";
    }
}
