package io.tailrace.cdc;

import static io.tailrace.cdc.Rig.BOTH;
import static io.tailrace.cdc.Rig.RARELY_FLUSHED;
import static io.tailrace.cdc.Rig.eventually;
import static io.tailrace.cdc.Shop.ITEMS;
import static io.tailrace.cdc.Shop.ORDERS;
import static io.tailrace.cdc.Shop.ddl;
import static io.tailrace.cdc.Shop.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableCopyTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final MemorySource source = new CopyingSource();

    private static CopyChunk.Builder chunk(String progress, long id) {
        return CopyChunk.builder(ORDERS).target("out", progress).records(List.of(insert(id)));
    }

    private static CopyChunk wholeCopy() {
        return chunk("done", 1).first(true).last(true).build();
    }

    private void run(ITarget target) {
        rig.run(rig.pipeline().source(source).target("out", target, BOTH));
    }

    @Test
    void aCopyReachesOnlyItsAudienceBetweenMarkersAndAmongLiveChanges() {
        MemoryTarget other = new MemoryTarget();
        rig.source
                .add(chunk("half", 1).ddl(List.of(ddl("CREATE"))).first(true).build())
                .add(insert(2))
                .add(chunk("done", 3).last(true).build());
        rig.run(rig.pipeline(RARELY_FLUSHED).target("other", other, BOTH).batchBytes(1));

        assertThat(rig.target.lifecycle())
                .containsExactly(
                        "start",
                        "ddl CREATE",
                        "flush",
                        "copyBegin shop.orders",
                        "save 1",
                        "save 2",
                        "save 3",
                        "copyEnd shop.orders",
                        "flush",
                        "close");
        assertThat(other.lifecycle()).containsExactly("start", "save 2", "close");
        assertThat(rig.store.saved.get("other")).doesNotContain("copy_progress");
    }

    @Test
    void copiedRowsAreUncountedUpsertsThatPassTheFilters() {
        rig.source.add(chunk("done", 1).records(List.of(insert(1), insert(2))).build());
        rig.run(rig.pipeline(BOTH)
                .filter(Filters.transactionInfo())
                .filter(record -> record.sequence() == 0 ? null : record));

        assertThat(rig.target.stored()).containsExactly("2");
        assertThat(rig.target.records().get(0).isUpsert()).isTrue();
        assertThat(rig.target.records().get(0).metadata()).isEqualTo(Map.of("snapshot", true));
    }

    @Test
    void aTargetThatGetsNoneOfTheRowsGetsNoMarkers() {
        rig.source.add(wholeCopy());
        rig.run(rig.pipeline(BOTH).filter(Filters.tables("shop.items")));
        rig.run(rig.pipeline(BOTH.sendData(false)));

        assertThat(rig.target.lifecycle()).containsExactly("start", "close", "start", "close");
    }

    @ParameterizedTest
    @ValueSource(strings = {"save 2", "copyEnd"})
    void theLastDurableProgressComesBack(String failingCall) {
        String note = "id > \"\u00e9\\\n\"";
        rig.source
                .add(chunk(note, 1).first(true).build())
                .add(chunk("done", 2).last(true).build());
        rig.target.calls.failOnce(failingCall, new IOException("crash"));
        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH))).hasMessageContaining("crash");

        run(rig.target);
        assertThat(source.request.copyProgress()).containsExactly(entry("out", note));
    }

    @ParameterizedTest
    @ValueSource(strings = {"start", "save", "flush"})
    void aRequestOutlivesRestartsUntilItsCopyIsUnderway(String askingCall) {
        source.add(insert(7));
        rig.target.buffering().calls.once(askingCall, () -> rig.target.context.requestCopy(ORDERS));
        run(rig.target);

        long before = source.calls.count("copyAgain out shop.orders");
        source.add(wholeCopy());
        run(rig.target);
        run(rig.target);
        assertThat(source.calls.count("copyAgain out shop.orders")).isEqualTo(before + 1);
    }

    @Test
    void aRequestIsServedByACopyThatEndsWithTheSameNoteAsTheLast() {
        source.add(wholeCopy());
        run(rig.target);
        rig.target.calls.once("start", () -> rig.target.context.requestCopy(ORDERS));
        run(rig.target);

        assertThat(source.calls.count("copyAgain")).isEqualTo(1);
        assertThat(rig.store.saved.get("out")).doesNotContain("copy_requests");
    }

    @Test
    void aRequestDuringTheTablesCopyNeedsAnother() {
        source.add(wholeCopy());
        rig.target.calls.once("save", () -> rig.target.context.requestCopy(ORDERS));
        run(rig.target);

        assertThat(rig.store.saved.get("out")).contains("\"copy_requests\":[[\"shop\",\"orders\"]]");
    }

    @Test
    void aRequestMadeAfterTheCommitIsCommittedToo() {
        ExactTarget target = new ExactTarget();
        source.add(insert(1));
        target.calls.once("save", () -> target.calls.once("written", () -> target.context.requestCopy(ORDERS)));
        run(target);

        assertThat(target.checkpoints.get("main")).contains("copy_requests");
    }

    @Test
    void aRequestWhileIdleIsStoredAndPassedOn() {
        source.live = true;
        rig.target.calls.once("alive", () -> rig.target.context.requestCopy(ITEMS));
        rig.start(rig.pipeline(BOTH).source(source));

        eventually(() -> assertThat(rig.store.saved.get("out")).contains("copy_requests"));
        eventually(() -> assertThat(source.calls.all()).contains("copyAgain out shop.items"));
    }

    @Test
    void aSourceThatCannotCopyIsNeverAskedTo() {
        rig.target.calls.once("start", () -> rig.target.context.requestCopy(ORDERS));
        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH))).hasMessageContaining("cannot copy tables");

        rig.target.calls.once("start", () -> rig.target.context.requestCopy(ORDERS));
        run(rig.target);
        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH))).hasMessageContaining("cannot copy tables");
        assertThat(rig.source.calls.count("copyAgain")).isZero();
    }
}
