package io.tailrace.cdc.mysql.internal.sql;

import io.tailrace.cdc.TableName;
import io.tailrace.cdc.mysql.internal.sql.LoggedStatement.Role;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the table of a write in statement format, and whether it provably stays inside the system schemas. */
final class DmlReader {
    private static final Set<String> MODIFIERS = Set.of("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "IGNORE", "QUICK");
    private static final Set<String> AFTER_ONLY_TABLE = Set.of("SET", "WHERE", "ORDER", "LIMIT");

    /** The syntax words that can stand before a parenthesis and never name a stored function. */
    private static final Set<String> SYNTAX_WORDS = Set.of(
            "VALUES",
            "VALUE",
            "ROW",
            "PARTITION",
            "WHERE",
            "IN",
            "AND",
            "OR",
            "XOR",
            "NOT",
            "LIKE",
            "BETWEEN",
            "CASE",
            "WHEN",
            "THEN",
            "ELSE",
            "BY",
            "INTERVAL");

    /** The server writes NAME_CONST for a procedure's variables; the rest is common in housekeeping. */
    private static final Set<String> BUILT_IN_FUNCTIONS = Set.of("""
            NAME_CONST NOW SYSDATE CURRENT_TIMESTAMP UTC_TIMESTAMP UNIX_TIMESTAMP FROM_UNIXTIME DATE_ADD DATE_SUB
            CONCAT LOWER UPPER IF IFNULL NULLIF COALESCE CAST CONVERT ROUND USER CURRENT_USER VERSION UUID""".split("\\s+"));

    private final TokenCursor tokens;
    private final String verb;

    /** The cursor stands after the verb. */
    DmlReader(TokenCursor tokens, String verb) {
        this.tokens = tokens;
        this.verb = verb;
    }

    LoggedStatement read() {
        TableName table = onlyTable();
        boolean confined = table != null && SystemSchemas.contains(table.schema()) && !mayRunStoredFunction();
        return LoggedStatement.of(
                confined ? Role.HARMLESS : Role.POSSIBLE_WRITE, LoggedStatement.summarize(verb, table));
    }

    /** Returns null for a multi-table statement, whose first table need not be the one that it writes. */
    private @Nullable TableName onlyTable() {
        while (tokens.atAny(MODIFIERS)) {
            tokens.take();
        }
        return switch (verb) {
            case "UPDATE" -> tableWithoutJoin();
            case "DELETE" -> tokens.accept("FROM") ? tableWithoutJoin() : null;
            case "LOAD" -> {
                tokens.skipPast("INTO");
                yield tokens.accept("TABLE") ? tokens.table() : null;
            }
            default -> {
                tokens.accept("INTO");
                yield tokens.table();
            }
        };
    }

    private @Nullable TableName tableWithoutJoin() {
        TableName table = tokens.table();
        // UPDATE has the partitions before the alias, DELETE after it.
        skipPartitions();
        if (!atEndOfTables()) {
            tokens.accept("AS");
            tokens.identifier();
            skipPartitions();
        }
        return atEndOfTables() ? table : null;
    }

    private void skipPartitions() {
        if (tokens.accept("PARTITION")) {
            while (!tokens.atEnd() && !tokens.accept(')')) {
                tokens.take();
            }
        }
    }

    private boolean atEndOfTables() {
        return tokens.atEnd() || tokens.atAny(AFTER_ONLY_TABLE);
    }

    /** A subquery counts too, since it may read a view that calls one. */
    private boolean mayRunStoredFunction() {
        while (!tokens.atEnd()) {
            boolean qualified = tokens.previous().isSymbol('.');
            if (tokens.at("SELECT") || tokens.at("TABLE")) {
                return true;
            }
            Token token = tokens.take();
            if (token.canBeName() && tokens.peek().isSymbol('(') && (qualified || !isBuiltIn(token, tokens.peek()))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isBuiltIn(Token word, Token parenthesis) {
        // With a space, "now ()" calls a stored function of that name.
        return SYNTAX_WORDS.contains(word.keyword())
                || (BUILT_IN_FUNCTIONS.contains(word.keyword()) && word.end() == parenthesis.start());
    }
}
