package io.tailrace.cdc.target.mysql.internal;

import io.tailrace.cdc.TableName;
import java.util.List;
import java.util.Set;

/**
 * One statement of a {@link DdlPlan}.
 *
 * @param witnesses the tables whose definitions show whether it ran; none for a statement that is safe to repeat
 * @param weighsRows whether their rows must be compared too, because it can swap them and leave the definitions alike
 * @param asSource whether it runs under the source session's settings
 * @param harmlessErrors the codes that mean that there was nothing to do
 */
record DdlStep(
        String sql, List<TableName> witnesses, boolean weighsRows, boolean asSource, Set<Integer> harmlessErrors) {
    /** Returns a statement of the target's own that is safe to repeat. */
    static DdlStep repeatable(String sql) {
        return new DdlStep(sql, List.of(), false, false, Set.of());
    }

    DdlStep shownBy(List<TableName> tables, boolean withRows) {
        return new DdlStep(sql, tables, withRows, asSource, harmlessErrors);
    }

    DdlStep inSourceSession() {
        return new DdlStep(sql, witnesses, weighsRows, true, harmlessErrors);
    }

    DdlStep ignoring(Integer... errors) {
        return new DdlStep(sql, witnesses, weighsRows, asSource, Set.of(errors));
    }
}
