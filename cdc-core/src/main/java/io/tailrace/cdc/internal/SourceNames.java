package io.tailrace.cdc.internal;

import io.tailrace.cdc.TableName;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Traces a table's name back through the filters, by remembering the names that went in. Safe for any thread. */
final class SourceNames {
    private final Plan<?> plan;
    private final Map<TableName, TableName> renamed = new ConcurrentHashMap<>();

    /** Of the reading thread. It keeps the filters from being asked again for each row. */
    private final Set<TableName> noted = new HashSet<>();

    SourceNames(Plan<?> plan) {
        this.plan = plan;
    }

    void note(TableName atSource) {
        if (noted.add(atSource)) {
            TableName atTargets = plan.nameAtTargets(atSource);
            if (atTargets != null && !atTargets.equals(atSource)) {
                renamed.put(atTargets, atSource);
            }
        }
    }

    TableName atSource(TableName atTargets) {
        return renamed.getOrDefault(atTargets, atTargets);
    }

    @Nullable
    TableName atTargets(TableName atSource) {
        return plan.nameAtTargets(atSource);
    }
}
