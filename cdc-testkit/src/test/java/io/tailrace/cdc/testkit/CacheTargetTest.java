package io.tailrace.cdc.testkit;

import io.tailrace.cdc.Ack;
import io.tailrace.cdc.ChangeRecord;
import io.tailrace.cdc.EventType;
import io.tailrace.cdc.ITarget;
import io.tailrace.cdc.Row;
import io.tailrace.cdc.TableName;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The smallest table target, and all that its author writes to test it. */
class CacheTargetTest implements TableTargetContract {
    final Map<Object, Row> cache = new ConcurrentHashMap<>();

    @Override
    public ITarget newTarget() {
        return batch -> {
            for (ChangeRecord change : batch) {
                cache.remove((change.before() != null ? change.before() : change.record()).get("id"));
                if (change.eventType() != EventType.DELETE) {
                    cache.put(change.record().get("id"), change.record());
                }
            }
            return Ack.DURABLE;
        };
    }

    @Override
    public Collection<Row> readRows(TableName table) {
        return cache.values();
    }

    @Override
    public boolean followsDdl() {
        return false;
    }
}
