package io.tailrace.cdc.mysql.internal.charset;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The collations that are built into MySQL 8.0 and later. */
public final class Collations {
    private static final Map<Integer, Collation> BY_ID = load();

    private Collations() {}

    /** Null for an unknown id, such as that of a collation added to one server. */
    public static @Nullable Collation byId(int id) {
        return BY_ID.get(id);
    }

    private static Map<Integer, Collation> load() {
        Map<Integer, Collation> byId = new HashMap<>();
        for (String[] row : Resources.rows("collations")) {
            int id = Integer.parseInt(row[0]);
            MySqlCharset charset = Objects.requireNonNull(MySqlCharset.named(row[2]), row[2]);
            byId.put(id, new Collation(id, row[1], charset.forCollation(row[1])));
        }
        return byId;
    }
}
