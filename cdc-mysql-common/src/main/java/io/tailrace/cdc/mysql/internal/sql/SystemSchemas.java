package io.tailrace.cdc.mysql.internal.sql;

import java.util.Set;

/** The schemas that belong to the server or to Tailrace, and are never captured. */
public final class SystemSchemas {
    /** Where the MySQL target keeps its checkpoints. */
    public static final String TAILRACE = "_tailrace";

    private static final Set<String> EXACT_NAMES = Set.of("mysql", "sys", "performance_schema", TAILRACE);

    private SystemSchemas() {}

    /** Case matters, since {@code SYS} can be a user's schema. Only {@code information_schema} has any spelling. */
    public static boolean contains(String schema) {
        return EXACT_NAMES.contains(schema) || Ascii.upperCase(schema).equals("INFORMATION_SCHEMA");
    }
}
