package io.tailrace.cdc;

import static io.tailrace.cdc.Rig.BOTH;
import static io.tailrace.cdc.Rig.RARELY_FLUSHED;
import static io.tailrace.cdc.Shop.ddl;
import static io.tailrace.cdc.Shop.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessorContractTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private void runScript(Consumer<ChangeSink<Done>> script) {
        rig.source.script = sink -> {
            script.accept(sink);
            return false;
        };
        rig.run(rig.pipeline(BOTH));
    }

    @Test
    void oneThreadMakesAllCallsAndTheRequestDescribesThePipeline(@TempDir Path state) {
        rig.source.add(insert(1));
        rig.run(rig.pipeline(BOTH).untilCaughtUp(true).stateDirectory(state));

        assertThat(rig.source.calls.all()).containsExactly("startPosition", "open", "send 1", "commit 1", "close");
        assertThat(rig.source.calls.threads).hasSize(1);
        assertThat(rig.source.request.service()).isEqualTo("shop");
        assertThat(rig.source.request.untilCaughtUp()).isTrue();
        assertThat(rig.source.request.spillDirectory()).isEqualTo(state);
        assertThat(rig.source.request.metrics()).isSameAs(rig.metrics);
    }

    @Test
    void theStartIsStoredBeforeStartReturns() {
        rig.source.start = Done.of(7);
        rig.start(rig.pipeline(RARELY_FLUSHED));

        assertThat(rig.store.position("out")).isEqualTo(Done.of(7));
    }

    @Test
    void aRefusedPositionStopsThePipelineAndLeavesTheCheckpoint() {
        rig.source.add(insert(1));
        rig.run(rig.pipeline(BOTH));
        String before = rig.store.saved.get("out");
        rig.source.calls.fail("open", new CdcException("The position is from another server."));

        assertThatThrownBy(() -> rig.start(rig.pipeline(BOTH))).hasMessage("The position is from another server.");
        assertThat(rig.store.saved).containsExactly(entry("out", before));
    }

    @Test
    void aFailedReaderIsClosedAndOnlyItsFinishedTransactionsArrive() {
        rig.source.add(insert(1)).add(insert(2), insert(3)).calls.fail("send 3", new IOException("torn"));

        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH))).hasMessage("The memory source failed: IOException: torn");
        assertThat(rig.target.stored()).containsExactly("1");
        assertThat(rig.source.calls.count("close")).isEqualTo(1);
    }

    @Test
    void fillsInAMissingServiceAndASequenceThatDoesNotRise() {
        rig.source
                .add(
                        insert(1),
                        insert(2),
                        insert(3).toBuilder().sequence(7).service("other").build(),
                        insert(4))
                .add(insert(5));
        rig.run(rig.pipeline(BOTH));

        assertThat(rig.target.records()).extracting(ChangeRecord::sequence).containsExactly(0L, 1L, 7L, 8L, 0L);
        assertThat(rig.target.records())
                .extracting(ChangeRecord::service)
                .containsExactly("shop", "shop", "other", "shop", "shop");
    }

    @Test
    void aCommitWithoutBeginOnlyMovesThePosition() {
        runScript(sink -> sink.commit(Done.of(5)));

        assertThat(rig.store.position("out")).isEqualTo(Done.of(5));
        assertThat(rig.target.batches).isEmpty();
    }

    @Test
    void aTransactionMaySpanPolls() {
        AtomicInteger polls = new AtomicInteger();
        rig.source.script = sink -> {
            int poll = polls.incrementAndGet();
            if (poll == 1) {
                sink.begin("1");
            }
            sink.record(insert(poll));
            if (poll == 3) {
                sink.commit(Done.of(1));
            }
            return poll < 3;
        };
        rig.run(rig.pipeline(BOTH));

        assertThat(rig.target.lifecycle()).containsExactly("start", "save 1,2,3", "close");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = "a log without positions")
    void recordsThatNameNoPlaceStillGetDifferentIds(String source) {
        ChangeRecord bare = ChangeRecord.builder(EventType.INSERT)
                .source(source)
                .record(insert(1).record())
                .build();
        rig.source.add(bare, bare).add(bare);
        rig.run(rig.pipeline(BOTH));

        assertThat(rig.target.records()).extracting(ChangeRecord::id).containsExactly("1#0", "1#1", "2#0");
    }

    @Test
    void aCommitThatCoversALaterTransactionIsReported() {
        runScript(sink -> {
            sink.begin("1");
            sink.commit(Done.of(1, 2));
            sink.begin("2");
            sink.commit(Done.of(1, 2, 3));
        });

        assertThat(rig.log).singleElement().asString().contains("'2'", "passed over");
    }

    @Test
    void aCommitThatDoesNotCoverItsTransactionIsReported() {
        runScript(sink -> {
            sink.begin("2");
            sink.commit(Done.of(1));
        });

        assertThat(rig.log).singleElement().asString().contains("'2'", "does not cover it");
    }

    @Test
    void aReplayOfWhatTheTargetsHaveIsNotReported() {
        rig.source.add(insert(1));
        rig.run(rig.pipeline(BOTH));
        rig.source.add(insert(2));
        rig.run(rig.pipeline(BOTH));

        assertThat(rig.log).isEmpty();
    }

    @Test
    void aPositionThatCannotBeReadBackIsNotStored() {
        MemorySource forgetful = new MemorySource() {
            @Override
            public Done parsePosition(Map<String, String> fields) {
                return Done.of();
            }
        };

        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH).source(forgetful.add(insert(1)))))
                .hasMessageContaining("parsePosition turns {done=1} into {done=}");
        assertThat(rig.store.position("out")).isEqualTo(Done.of());
    }

    @Test
    void callsOutOfOrderAreRefused() {
        assertThatThrownBy(() -> runScript(sink -> sink.record(insert(1)))).hasMessageContaining("outside begin");
        assertThatThrownBy(() -> runScript(sink -> sink.ddl(ddl("A")))).hasMessageContaining("outside begin");
        assertThatThrownBy(() -> runScript(sink -> sink.begin("1"))).hasMessageContaining("ended inside a transaction");
        assertThatThrownBy(() -> runScript(sink -> List.of("1", "2").forEach(sink::begin)))
                .hasMessageContaining("before it committed");
    }

    @Test
    void aReaderThatSwallowsTheSinksExceptionCannotSkipTheChange() {
        rig.source.script = sink -> {
            sink.begin("1");
            try {
                sink.record(insert(1));
            } catch (RuntimeException swallowed) {
                sink.commit(Done.of(1));
            }
            return false;
        };

        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH).filter(record -> {
                    throw new IllegalStateException("bad row");
                })))
                .hasMessageContaining("bad row");
        assertThat(rig.store.position("out")).isEqualTo(Done.of());
    }
}
