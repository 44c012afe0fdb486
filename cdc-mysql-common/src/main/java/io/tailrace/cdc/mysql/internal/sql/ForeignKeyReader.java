package io.tailrace.cdc.mysql.internal.sql;

import io.tailrace.cdc.TableName;
import io.tailrace.cdc.mysql.internal.sql.TokenCursor.Name;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Picks the foreign keys out of a table's definition. Its keywords are reserved, so no bare name resembles them. */
final class ForeignKeyReader {
    private final TokenCursor tokens;
    private final SqlDialect dialect;
    private final List<Name> parents = new ArrayList<>();
    private boolean afterForeignKeyWords;
    private boolean makesKey;
    private boolean engineIgnoresKeys;
    private final Set<Name> cascadingParents = new LinkedHashSet<>();

    ForeignKeyReader(TokenCursor tokens, SqlDialect dialect) {
        this.tokens = tokens;
        this.dialect = dialect;
    }

    /** Takes the part of a foreign key that the cursor stands at, or else any one token. */
    void advance() {
        if (tokens.accept("DROP", "FOREIGN")) {
            afterForeignKeyWords = false;
        } else if (tokens.accept("FOREIGN", "KEY")) {
            afterForeignKeyWords = true;
        } else if (tokens.accept("REFERENCES")) {
            makesKey = afterForeignKeyWords || dialect.hasInlineForeignKeys();
            afterForeignKeyWords = false;
            Name parent = tokens.name();
            if (parent != null) {
                parents.add(parent);
            }
        } else if (tokens.accept("ON", "DELETE") || tokens.accept("ON", "UPDATE")) {
            boolean cascades = tokens.at("CASCADE") || tokens.at("SET", "NULL") || tokens.at("SET", "DEFAULT");
            if (cascades && makesKey && !parents.isEmpty()) {
                cascadingParents.add(parents.get(parents.size() - 1));
            }
        } else if (tokens.accept("ENGINE")) {
            tokens.accept('=');
            engineIgnoresKeys |= Ascii.upperCase(tokens.peek().text()).equals("MYISAM");
        } else {
            tokens.take();
        }
    }

    /** An unqualified parent is in the schema where the child ends up, not in the default one. */
    void report(SchemaChange.Builder change, TableName child) {
        for (Name parent : parents) {
            change.references(parent.in(child.schema()));
            tokens.mentionParent(parent, child);
        }
        if (!engineIgnoresKeys) {
            cascadingParents.forEach(parent -> change.cascadesFrom(parent.in(child.schema())));
        }
    }
}
