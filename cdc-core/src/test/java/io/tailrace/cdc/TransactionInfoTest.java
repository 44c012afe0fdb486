package io.tailrace.cdc;

import static io.tailrace.cdc.Rig.BOTH;
import static io.tailrace.cdc.Rig.DATA;
import static io.tailrace.cdc.Shop.ddl;
import static io.tailrace.cdc.Shop.ids;
import static io.tailrace.cdc.Shop.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TransactionInfoTest {
    private static final TableName MSG = new TableName("msg", "msg");
    private static final TableName SUB = new TableName("msg", "msgsub");
    private static final Map<String, Object> COUNTS =
            Map.of("txinfo_rowcount", 3L, "txinfo_rowcount_msg.msg", 1L, "txinfo_rowcount_msg.msgsub", 2L);

    @RegisterExtension
    final Rig rig = new Rig();

    @BeforeEach
    void fillLog() {
        rig.source.add(
                insert(MSG, 1),
                insert(SUB, 2),
                insert(SUB, 3).toBuilder().globalId("g:1").build());
    }

    @Test
    void everyRecordCarriesItsOwnTransactionsCounts() {
        rig.source.add(
                insert(MSG, 4).toBuilder().metadata(Map.of("own", "kept")).build());
        rig.run(rig.pipeline(BOTH).filter(Filters.transactionInfo()));

        assertThat(rig.target.records())
                .extracting(ChangeRecord::metadata)
                .containsExactly(
                        COUNTS,
                        COUNTS,
                        COUNTS,
                        Map.of("own", "kept", "txinfo_rowcount", 1L, "txinfo_rowcount_msg.msg", 1L));
    }

    @Test
    void countsOnlyWhatReachesIt() {
        rig.run(rig.pipeline(BOTH).filter(Filters.tables("msg.msgsub")).filter(Filters.transactionInfo()));

        assertThat(rig.target.records().get(0).metadata())
                .isEqualTo(Map.of("txinfo_rowcount", 2L, "txinfo_rowcount_msg.msgsub", 2L));
    }

    @Test
    void summariesGoOnlyToTargetsThatAskAndPassByLaterFilters() {
        MemoryTarget asking = new MemoryTarget();
        asking.wantsSummaries = true;
        rig.source.add().add(ddl("A"));
        rig.run(rig.pipeline(DATA)
                .target("asking", asking, DATA)
                .filter(Filters.transactionInfo())
                .filter(Filters.tables("msg.msg")));

        assertThat(rig.target.stored()).containsExactly("1");
        assertThat(asking.stored()).containsExactly("1", "summary");
        ChangeRecord summary = asking.records().get(1);
        assertThat(summary.id()).isEqualTo("g:1#summary");
        assertThat(summary.toJson())
                .contains(
                        entry("event_type", "GLOBAL"),
                        entry("schema_name", null),
                        entry("table_name", null),
                        entry("record", null),
                        entry("metadata", COUNTS));
    }

    @Test
    void aResumedTransactionKeepsItsWholeCounts() {
        rig.target.calls.failOnce("save 3", new RetryableException("Outage."));
        rig.run(rig.pipeline(BOTH).filter(Filters.transactionInfo()).batchBytes(1));

        assertThat(rig.target.stored()).isEqualTo(ids(1, 3));
        assertThat(rig.target.records()).extracting(ChangeRecord::metadata).containsOnly(COUNTS);
    }

    @Test
    void keepsTheOrderWhateverATransactionHolds() {
        ChangeRecord marked =
                insert(5).toBuilder().metadata(Map.of("snapshot", false)).build();
        rig.source.add(ddl("A"), insert(4), marked, ddl("B"), insert(6));
        rig.run(rig.pipeline(BOTH).filter(Filters.transactionInfo()));

        assertThat(rig.target.stored()).containsExactly("1", "2", "3", "A", "4", "5", "B", "6");
    }

    @Test
    void keysHaveTheNamesThatALaterRenameGives() {
        rig.target.wantsSummaries = true;
        rig.run(rig.pipeline(BOTH)
                .filter(Filters.transactionInfo())
                .filter(Filters.rename(Map.of("msg", "mail"), Map.of("msg.msgsub", "parts"))));

        assertThat(rig.target.records())
                .hasSize(4)
                .extracting(ChangeRecord::metadata)
                .containsOnly(Map.of(
                        "txinfo_rowcount", 3L, "txinfo_rowcount_mail.msg", 1L, "txinfo_rowcount_mail.parts", 2L));
    }
}
