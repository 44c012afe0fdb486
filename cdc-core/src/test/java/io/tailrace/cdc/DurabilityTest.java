package io.tailrace.cdc;

import static io.tailrace.cdc.Rig.BOTH;
import static io.tailrace.cdc.Rig.RARELY_FLUSHED;
import static io.tailrace.cdc.Rig.eventually;
import static io.tailrace.cdc.Shop.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DurabilityTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aDurableBatchMovesTheCheckpointWithoutAFlush() {
        rig.source.add(insert(1));
        rig.start(rig.pipeline(BOTH));

        eventually(() -> assertThat(rig.store.position("out")).isEqualTo(Done.of(1)));
        assertThat(rig.target.calls.count("flush")).isZero();
    }

    @Test
    void aBufferedBatchMovesItOnlyAfterTheFlushOnTheInterval() {
        List<Done> duringFlush = new CopyOnWriteArrayList<>();
        rig.target.buffering().calls.on("flush", () -> duringFlush.add(rig.store.position("out")));
        rig.source.add(insert(1));
        rig.start(rig.pipeline(BOTH));

        eventually(() -> assertThat(rig.store.position("out")).isEqualTo(Done.of(1)));
        assertThat(duringFlush).containsExactly(Done.of());
    }

    @Test
    void aLaterDurableBatchCoversTheBufferedOnes() {
        rig.target.ack = List.of(Ack.BUFFERED, Ack.DURABLE, Ack.BUFFERED).iterator()::next;
        rig.target.calls.fail("flush", new IOException("gone"));
        rig.source.add(insert(1)).add(insert(2)).add(insert(3));

        assertThatThrownBy(() -> rig.run(rig.pipeline(RARELY_FLUSHED).batchBytes(1)))
                .hasMessageContaining("gone");
        assertThat(rig.store.position("out")).isEqualTo(Done.of(1, 2));
    }

    @Test
    void filteredTransactionsDoNotMoveTheCheckpointPastBufferedRows() {
        rig.target.buffering().calls.fail("flush", new IOException("gone"));
        rig.source.add(insert(1)).add().transactionsPerPoll = 1;

        assertThatThrownBy(() -> rig.run(rig.pipeline(RARELY_FLUSHED).batchBytes(1)))
                .hasMessageContaining("gone");
        assertThat(rig.store.position("out")).isEqualTo(Done.of());
    }

    @Test
    void theCheckpointMovesWhileAllIsFiltered() {
        rig.source.add(insert(1)).add(insert(2));
        rig.start(rig.pipeline(BOTH).filter(record -> null));

        eventually(() -> assertThat(rig.store.position("out")).isEqualTo(Done.of(1, 2)));
        assertThat(rig.target.lifecycle()).containsExactly("start");
    }

    @Test
    void anEndlessFlushIntervalFlushesAtTheEnd() {
        rig.target.buffering();
        rig.source.add(insert(1));
        rig.run(rig.pipeline(BOTH.flushInterval(ChronoUnit.FOREVER.getDuration())));

        assertThat(rig.target.lifecycle()).containsExactly("start", "save 1", "flush", "close");
    }

    @Test
    void changesPastTheStoredCheckpointArriveAgain() {
        rig.source.add(insert(1));
        rig.target.calls.once("save", () -> rig.store.calls.fail("save", new IOException("store down")));
        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH))).hasMessageContaining("store down");

        rig.store.calls.on("save", () -> {});
        rig.run(rig.pipeline(BOTH));
        assertThat(rig.target.stored()).containsExactly("1", "1");
    }

    @Test
    void withoutCheckpointsEachRunStartsAnew() {
        rig.source.add(insert(1));
        rig.run(rig.pipeline(BOTH).noCheckpoints());
        rig.run(rig.pipeline(BOTH).noCheckpoints());

        assertThat(rig.target.stored()).containsExactly("1", "1");
        assertThat(rig.target.context.keepsCheckpoints()).isFalse();
        assertThat(rig.store.calls.all()).isEmpty();
    }
}
