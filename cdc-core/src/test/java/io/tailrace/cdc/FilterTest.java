package io.tailrace.cdc;

import static io.tailrace.cdc.Rig.BOTH;
import static io.tailrace.cdc.Shop.ITEMS;
import static io.tailrace.cdc.Shop.ddl;
import static io.tailrace.cdc.Shop.insert;
import static io.tailrace.cdc.Shop.inserts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FilterTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void filtersRunInOrderOnTheReadingThread() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        rig.source.add(inserts(1, 3));
        rig.run(rig.pipeline(BOTH)
                .filter(record -> record.toBuilder()
                        .record(record.record()
                                .with("id", (Long) record.record().get("id") * 10))
                        .build())
                .filter(record -> {
                    threads.add(Thread.currentThread());
                    return record.record().get("id").equals(20L) ? null : record;
                }));

        assertThat(rig.target.stored()).containsExactly("10", "30");
        assertThat(rig.target.records()).extracting(ChangeRecord::sequence).containsExactly(0L, 2L);
        assertThat(threads).isEqualTo(rig.source.calls.threads);
    }

    @Test
    void aFilterCannotChangeTheSequence() {
        rig.source.add(inserts(1, 2));
        rig.run(rig.pipeline(BOTH)
                .filter(record -> record.toBuilder().sequence(99).build()));

        assertThat(rig.target.records()).extracting(ChangeRecord::sequence).containsExactly(0L, 1L);
    }

    @Test
    void aFilterCanChangeOrDropSchemaChanges() {
        rig.source.add(ddl("A")).add(ddl("B"));
        rig.run(rig.pipeline(BOTH).filter(new Filter() {
            @Override
            public ChangeRecord apply(ChangeRecord record) {
                return record;
            }

            @Override
            public DdlEvent applyToDdl(DdlEvent event) {
                return event.statement().equals("A")
                        ? null
                        : event.toBuilder().statement("B of " + event.service()).build();
            }
        }));

        assertThat(rig.target.stored()).containsExactly("B of shop");
    }

    @Test
    void anExceptionStopsThePipelineBeforeThatChange() {
        rig.source.add(insert(1)).add(insert(ITEMS, 2)).add(insert(3));
        Filter failing = record -> {
            if (record.tableName().equals("items")) {
                throw new IllegalStateException("no price");
            }
            return record;
        };

        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH).filter(failing)))
                .hasMessage("A filter failed on the INSERT on shop.items: IllegalStateException: no price");
        assertThat(rig.target.stored()).containsExactly("1");
        assertThat(rig.store.position("out")).isEqualTo(Done.of(1));
    }

    @Test
    void aRetryableExceptionIsRetried() {
        AtomicBoolean down = new AtomicBoolean(true);
        rig.source.add(insert(1));
        rig.run(rig.pipeline(BOTH).filter(record -> {
            if (down.getAndSet(false)) {
                throw new RetryableException("The look-up is down.");
            }
            return record;
        }));

        assertThat(rig.target.stored()).containsExactly("1");
    }

    @Test
    void eventTypesKeepThoseRecordsAndAllSchemaChanges() {
        rig.source
                .add(ddl("A"))
                .add(
                        insert(1),
                        insert(2).toBuilder().eventType(EventType.UPDATE).build(),
                        insert(3).toBuilder().eventType(EventType.DELETE).build());
        rig.run(rig.pipeline(BOTH).filter(Filters.eventTypes(EventType.INSERT, EventType.DELETE)));

        assertThat(rig.target.stored()).containsExactly("A", "1", "3");
    }
}
