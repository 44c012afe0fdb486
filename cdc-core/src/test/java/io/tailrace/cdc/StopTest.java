package io.tailrace.cdc;

import static io.tailrace.cdc.Rig.BOTH;
import static io.tailrace.cdc.Rig.RARELY_FLUSHED;
import static io.tailrace.cdc.Rig.eventually;
import static io.tailrace.cdc.Shop.ids;
import static io.tailrace.cdc.Shop.insert;
import static io.tailrace.cdc.Shop.inserts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StopTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final CompletableFuture<RunningPipeline> self = new CompletableFuture<>();

    private RunningPipeline start(Pipeline.Builder pipeline) {
        self.complete(rig.start(pipeline));
        return self.join();
    }

    @Test
    void closeFlushesStoresAndClosesAndIsSafeTwice() {
        rig.target.buffering();
        rig.source.add(insert(1));
        RunningPipeline running = start(rig.pipeline(RARELY_FLUSHED));
        assertThat(running.state()).isEqualTo(PipelineState.RUNNING);
        assertThat(running.metrics()).isSameAs(rig.metrics);
        eventually(() -> assertThat(rig.source.calls.all()).contains("commit 1"));

        running.close();
        running.close();

        assertThat(rig.target.lifecycle()).containsExactly("start", "save 1", "flush", "close");
        assertThat(rig.store.position("out")).isEqualTo(Done.of(1));
        assertThat(rig.source.calls.count("close")).isEqualTo(1);
        assertThat(running.state()).isEqualTo(PipelineState.STOPPED);
        assertThat(running.completion()).isCompleted();
    }

    @Test
    void aTargetCanStopThePipeline() {
        List<PipelineState> seen = new ArrayList<>();
        rig.target.calls.on("save", () -> {
            self.join().close();
            seen.add(self.join().state());
        });
        rig.source.add(insert(1));
        start(rig.pipeline(BOTH)).await();

        assertThat(seen).containsExactly(PipelineState.STOPPING);
        assertThat(rig.store.position("out")).isEqualTo(Done.of(1));
    }

    @Test
    void aFilterCanStopThePipelineInTheMiddleOfAPoll() {
        rig.source.add(insert(1), insert(2)).add(insert(3));
        start(rig.pipeline(BOTH).filter(record -> {
                    self.join().close();
                    return record;
                }))
                .await();

        assertThat(rig.target.stored()).isEqualTo(ids(1, 2));
        assertThat(rig.store.position("out")).isEqualTo(Done.of(1));
    }

    @Test
    void anInterruptStopsCleanlyAndStaysSet() {
        Thread caller = Thread.currentThread();
        rig.target.buffering().calls.on("save", caller::interrupt);
        rig.source.add(insert(1)).live = true;
        rig.pipeline(RARELY_FLUSHED).build().run();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(rig.target.lifecycle()).containsExactly("start", "save 1", "flush", "close");
    }

    @Test
    void aStopEndsARetryWait() {
        rig.source.calls.fail("open", new RetryableException("Down."));
        RunningPipeline running =
                start(rig.pipeline(BOTH).retry(RetryPolicy.backoff(Duration.ofHours(1), Duration.ofHours(1))));
        assertThat(running.state()).isEqualTo(PipelineState.RETRYING);

        running.close();
        assertThat(running.state()).isEqualTo(PipelineState.STOPPED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStopInsideAHugeTransactionLosesAndRepeatsNothing(boolean durable) {
        rig.target.ack = () -> durable ? Ack.DURABLE : Ack.BUFFERED;
        rig.source
                .add(inserts(1, 1000))
                .calls
                .once("send 500", () -> self.join().close());
        start(rig.pipeline(BOTH).batchBytes(2000)).await();

        assertThat(rig.source.calls.count("send")).isEqualTo(500);
        assertThat(rig.target.calls.count("flush")).isZero();
        assertThat(rig.target.stored().isEmpty()).isEqualTo(!durable);

        rig.run(rig.pipeline(BOTH));
        assertThat(rig.target.stored()).isEqualTo(ids(1, 1000));
    }

    @Test
    void aStopEndsTheReplayOfAHeldTransaction() {
        rig.source.add(inserts(1, 1000));
        rig.target.calls.once("save", () -> self.join().close());
        start(rig.pipeline(BOTH)
                        .filter(Filters.transactionInfo())
                        .batchBytes(2000)
                        .queueBytes(1))
                .await();
        assertThat(rig.target.stored()).hasSizeBetween(1, 100);

        rig.run(rig.pipeline(BOTH).filter(Filters.transactionInfo()));
        assertThat(rig.target.stored()).isEqualTo(ids(1, 1000));
    }

    @Test
    void aStuckTargetIsInterruptedAfterTheStopTimeout() {
        rig.target.calls.on("save", new CountDownLatch(1)::await);
        rig.source.add(insert(1));
        RunningPipeline running = start(rig.pipeline(BOTH).stopTimeout(Duration.ofMillis(50)));
        eventually(() -> assertThat(rig.target.batches).hasSize(1));

        assertThatThrownBy(running::close)
                .hasMessageContainingAll("did not stop within 50ms", "tailrace-shop-target-out");
        assertThatThrownBy(running::await).isInstanceOf(CdcException.class);
        assertThat(rig.target.lifecycle()).endsWith("close");
        assertThat(rig.store.position("out")).isEqualTo(Done.of());
    }

    @Test
    void aFailureIsInAwaitAndCompletionButNotInClose() {
        RunningPipeline running = start(rig.pipeline(BOTH));
        rig.target.calls.fail("save", new IOException("broken"));
        rig.source.add(insert(1));

        assertThatThrownBy(running::await).isInstanceOf(CdcException.class).hasRootCauseMessage("broken");
        running.close();
        assertThat(running.completion()).isCompletedExceptionally();
        assertThat(running.state()).isEqualTo(PipelineState.FAILED);
    }

    @Test
    void completionComesAfterAllIsLetGo() {
        AtomicBoolean locked = new AtomicBoolean();
        MemoryStore store = new MemoryStore() {
            @Override
            public AutoCloseable lock(String service) {
                locked.set(true);
                return () -> locked.set(false);
            }
        };
        RunningPipeline running = start(rig.pipeline(BOTH).checkpointStore(store));
        CompletableFuture<List<Object>> atTheEnd =
                running.completion().thenApply(ignored -> List.of(locked.get(), rig.target.calls.count("close")));
        assertThat(locked).isTrue();

        rig.source.live = false;
        assertThat(atTheEnd.join()).containsExactly(false, 1L);
    }
}
