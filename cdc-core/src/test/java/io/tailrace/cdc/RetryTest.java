package io.tailrace.cdc;

import static io.tailrace.cdc.Rig.BOTH;
import static io.tailrace.cdc.Shop.ORDERS;
import static io.tailrace.cdc.Shop.ids;
import static io.tailrace.cdc.Shop.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetryTest {
    private static final RetryableException OUTAGE = new RetryableException("Outage.");

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void theDefaultBacksOffFromOneSecondToSixtyForEver() {
        assertThat(LongStream.of(1, 2, 3, 6, 7, Long.MAX_VALUE)
                        .mapToObj(retry -> RetryPolicy.DEFAULT
                                .delayBefore(retry)
                                .orElseThrow()
                                .toSeconds()))
                .containsExactly(1L, 2L, 4L, 32L, 60L, 60L);
    }

    @Test
    void refusesPoliciesThatMakeNoSense() {
        assertThatThrownBy(() -> RetryPolicy.backoff(Duration.ZERO, Duration.ofSeconds(1)))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> RetryPolicy.backoff(Duration.ofSeconds(2), Duration.ofSeconds(1)))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> RetryPolicy.DEFAULT.maxRetries(-1)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void everyTargetIsClosedAndStartedAgainAndGetsWhatItLacks() {
        MemoryTarget other = new MemoryTarget();
        rig.target.buffering().calls.failOnce("flush", OUTAGE);
        rig.source.add(insert(1));
        rig.run(rig.pipeline(BOTH).target("other", other, BOTH));

        assertThat(rig.target.lifecycle())
                .containsExactly("start", "save 1", "flush", "close", "start", "save 1", "flush", "close");
        assertThat(other.lifecycle()).containsExactly("start", "save 1", "close", "start", "close");
        assertThat(rig.metrics.total("retries")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"startPosition", "open", "send 3", "commit 2", "close"})
    void theSourceIsOpenedAgain(String failingCall) {
        rig.source.add(insert(1)).add(insert(2), insert(3)).calls.failOnce(failingCall, OUTAGE);
        rig.run(rig.pipeline(BOTH).noCheckpoints());

        assertThat(rig.metrics.total("retries")).isEqualTo(1);
        assertThat(rig.target.stored()).isEqualTo(ids(1, 3));
    }

    @ParameterizedTest
    @ValueSource(strings = {"load", "save"})
    void theStoreIsTriedAgain(String failingCall) {
        rig.source.add(insert(1));
        rig.store.calls.failOnce(failingCall, OUTAGE);
        rig.run(rig.pipeline(BOTH));

        assertThat(rig.metrics.total("retries")).isEqualTo(1);
        assertThat(rig.store.position("out")).isEqualTo(Done.of(1));
    }

    @Test
    void theLockIsNotTriedAgain() {
        MemoryStore busy = new MemoryStore() {
            @Override
            public AutoCloseable lock(String service) {
                throw OUTAGE;
            }
        };

        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH).checkpointStore(busy)))
                .hasMessage("Outage.");
        assertThat(rig.target.calls.all()).isEmpty();
    }

    @Test
    void theStartDoesNotMoveDuringARetry() {
        rig.source.calls.once("open", () -> {
            rig.source.add(insert(1)).start = Done.of(1);
            throw OUTAGE;
        });
        rig.run(rig.pipeline(BOTH));

        assertThat(rig.target.stored()).containsExactly("1");
    }

    @Test
    void backsOffAndThenGivesUp() {
        rig.source.add(insert(1));
        rig.target.calls.fail("save", OUTAGE);
        RetryPolicy policy =
                RetryPolicy.backoff(Duration.ofMillis(1), Duration.ofMillis(3)).maxRetries(3);

        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH).retry(policy)))
                .isExactlyInstanceOf(CdcException.class)
                .hasMessage("Gave up after 3 retries. Target 'out': Outage.");
        assertThat(rig.log)
                .extracting(line -> line.replace("Target 'out': Outage. Retrying in ", ""))
                .containsExactly("1ms.", "2ms.", "3ms.");
    }

    @Test
    void aCopyThatAlwaysFailsAfterItsBeginIsNoProgress() {
        CopyingSource source = new CopyingSource();
        source.add((Consumer<TableCopies>) copies -> {
            copies.list(List.of(ORDERS), List.of());
            copies.define(ORDERS, List.of(), 2);
            copies.begin(ORDERS);
            copies.rows(ORDERS, "", List.of(insert(1), insert(2)), "a");
        });
        rig.target.calls.fail("save", OUTAGE);

        assertThatThrownBy(() ->
                        rig.run(rig.pipeline(BOTH).source(source).batchBytes(1).retry(Rig.QUICK_RETRY.maxRetries(2))))
                .hasMessageStartingWith("Gave up after 2 retries");
    }

    @Test
    void progressResetsTheCountAlsoWhileAnotherTargetIsAhead() {
        for (int id = 1; id <= 5; id++) {
            rig.source.add(insert(id));
        }
        rig.run(rig.pipeline().target("ahead", new MemoryTarget(), BOTH));
        for (int id = 2; id <= 5; id++) {
            rig.source.calls.failOnce("send " + id, OUTAGE);
        }
        rig.run(rig.pipeline(BOTH).target("ahead", new MemoryTarget(), BOTH).retry(Rig.QUICK_RETRY.maxRetries(1)));

        assertThat(rig.metrics.total("retries")).isEqualTo(4);
        assertThat(rig.target.stored()).isEqualTo(ids(1, 5));
    }

    @Test
    void aFailureThatCloseThrowsAgainIsStillRetried() {
        rig.source.add(insert(1)).add(insert(2));
        rig.source.calls.once("send 1", () -> {
            rig.source.calls.failOnce("close", OUTAGE);
            throw OUTAGE;
        });
        rig.target.calls.once("save", () -> {
            rig.target.calls.failOnce("close", OUTAGE);
            throw OUTAGE;
        });
        rig.run(rig.pipeline(BOTH));

        assertThat(rig.metrics.total("retries")).isEqualTo(2);
        assertThat(rig.target.stored()).isEqualTo(ids(1, 2));
    }

    @Test
    void aFatalFailureBesideARetryableOneStopsThePipeline() {
        rig.source.add(insert(1)).add(insert(2)).calls.fail("send 2", OUTAGE);
        rig.target.calls.fail("save", new IOException("fatal"));

        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH))).hasMessageContaining("fatal");
        assertThat(rig.metrics.total("retries")).isZero();
    }
}
