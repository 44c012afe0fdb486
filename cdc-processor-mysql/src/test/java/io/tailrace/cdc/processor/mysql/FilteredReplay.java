package io.tailrace.cdc.processor.mysql;

import io.tailrace.cdc.DdlEvent;
import io.tailrace.cdc.Filter;
import io.tailrace.cdc.Pipeline;
import io.tailrace.cdc.mysql.internal.sql.Quoting;
import io.tailrace.cdc.testkit.MySqlServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Captures a database of the shared server, and runs its filtered schema changes there again, unlogged. */
final class FilteredReplay {
    private static final List<String> NUMBERS =
            List.of("sql_mode", "foreign_key_checks", "explicit_defaults_for_timestamp");

    final MySqlServer server = MySqlServer.shared();
    final String source = server.createDatabase("source");
    final String copy = server.createDatabase("copy");
    private final Follower follower = Follower.fromNow(server, source);

    void onSource(String... statements) {
        server.execute(Stream.concat(
                        Stream.of("USE " + source), Stream.of(statements).map(sql -> sql.replace("$db", source)))
                .toArray(String[]::new));
    }

    /** Returns what came out of the filters since the last call. */
    List<Object> replay(Filter... filters) {
        int seen = follower.events().size();
        Pipeline.Builder pipeline = follower.pipeline().untilCaughtUp(true);
        Stream.of(filters).forEach(pipeline::filter);
        pipeline.build().run();
        List<Object> events = follower.events().subList(seen, follower.events().size());
        List<String> statements = new ArrayList<>(List.of("SET sql_log_bin = 0"));
        for (DdlEvent event : Follower.only(DdlEvent.class, events)) {
            Map<String, String> settings = event.settings();
            statements.add("USE " + settings.getOrDefault("default_schema", "mysql"));
            NUMBERS.stream()
                    .filter(settings::containsKey)
                    .forEach(name -> statements.add("SET " + name + " = " + settings.get(name)));
            statements.add("SET time_zone = '" + settings.getOrDefault("time_zone", "SYSTEM") + "'");
            statements.add(event.statement());
        }
        server.execute(statements.toArray(String[]::new));
        return events;
    }

    List<List<String>> query(String sql) {
        return Sources.query(server, sql);
    }

    String definition(String schema, String table) {
        return query("SHOW CREATE TABLE " + schema + "." + Quoting.identifier(table))
                .get(0)
                .get(1);
    }

    List<String> tables(String schema) {
        return query("SHOW FULL TABLES FROM " + schema + " WHERE Table_type = 'BASE TABLE'").stream()
                .map(row -> row.get(0))
                .toList();
    }
}
