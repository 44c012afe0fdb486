package io.tailrace.cdc;

import static io.tailrace.cdc.Rig.BOTH;
import static io.tailrace.cdc.Rig.RARELY_FLUSHED;
import static io.tailrace.cdc.Rig.eventually;
import static io.tailrace.cdc.Shop.ddl;
import static io.tailrace.cdc.Shop.ids;
import static io.tailrace.cdc.Shop.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TargetLifecycleTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void oneThreadCallsTheTargetFromStartToClose() {
        rig.source.add(insert(1), insert(2));
        rig.run(rig.pipeline(BOTH));

        assertThat(rig.target.lifecycle()).containsExactly("start", "save 1,2", "close");
        assertThat(rig.target.calls.threads).hasSize(1).doesNotContainAnyElementsOf(rig.source.calls.threads);
        assertThat(rig.target.context.service()).isEqualTo("shop");
        assertThat(rig.target.context.targetName()).isEqualTo("out");
        assertThat(rig.target.context.keepsCheckpoints()).isTrue();
    }

    @Test
    void aLambdaIsATarget() {
        List<ChangeRecord> got = new ArrayList<>();
        rig.source.add(ddl("A")).add(insert(1));
        rig.run(rig.pipeline()
                .target(
                        "out",
                        batch -> {
                            batch.forEach(got::add);
                            return Ack.DURABLE;
                        },
                        BOTH));

        assertThat(got).extracting(Shop::label).containsExactly("1");
    }

    @Test
    void aTargetThatFailsToStartIsNotClosedButTheOthersAre() {
        MemoryTarget other = new MemoryTarget();
        rig.target.calls.fail("start", new IOException("no route"));

        assertThatThrownBy(() -> rig.start(rig.pipeline(BOTH).target("other", other, BOTH)))
                .isExactlyInstanceOf(CdcException.class)
                .hasMessage("Target 'out': IOException: no route");
        assertThat(rig.target.lifecycle()).containsExactly("start");
        assertThat(other.lifecycle()).containsExactly("start", "close");
        assertThat(rig.source.calls.all()).isEmpty();
    }

    @Test
    void aFailureStopsThePipelineAtWhatWasDurable() {
        rig.source.add(insert(1)).add(insert(2)).add(insert(3));
        rig.target.calls.failOnce("save 2", new IOException("disk full"));

        assertThatThrownBy(() -> rig.run(rig.pipeline(RARELY_FLUSHED).batchBytes(1)))
                .hasMessageContaining("disk full");
        assertThat(rig.target.lifecycle()).containsExactly("start", "save 1", "save 2", "close");
        assertThat(rig.store.position("out")).isEqualTo(Done.of(1));

        rig.run(rig.pipeline(BOTH));
        assertThat(rig.target.stored()).isEqualTo(ids(1, 3));
    }

    @Test
    void aMissingAckIsAFailure() {
        rig.source.add(insert(1));
        rig.target.ack = () -> null;

        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH))).hasMessageContaining("save must return an Ack");
        assertThat(rig.store.position("out")).isEqualTo(Done.of());
    }

    @Test
    void aTargetThatIsNotAliveIsStartedAgain() {
        rig.target.alive = false;
        rig.start(rig.pipeline(BOTH));

        eventually(() -> assertThat(rig.target.calls.all()).startsWith("start", "alive", "close", "start"));
    }

    @Test
    void aTargetIsPolledWhileOnlyItsCheckpointMoves() {
        AtomicInteger transaction = new AtomicInteger();
        rig.source.script = sink -> {
            Thread.sleep(10);
            sink.commit(Done.of(transaction.incrementAndGet()));
            return true;
        };
        rig.start(rig.pipeline(BOTH));

        eventually(() -> assertThat(rig.target.calls.all()).startsWith("start", "alive"));
    }

    @Test
    void countsEventsAndTagsTheTargetsOwnMetrics() {
        rig.source.add(ddl("A")).add(insert(1), insert(2));
        rig.target.calls.on(
                "start", () -> rig.target.context.metrics().counter("connects").increment());
        rig.run(rig.pipeline(BOTH));

        MetricRegistry out = rig.metrics.tagged("target", "out");
        assertThat(out.total("connects")).isEqualTo(1);
        assertThat(out.tagged("type", "INSERT").total("events")).isEqualTo(2);
        assertThat(out.tagged("type", "QUERY").total("events")).isEqualTo(1);
    }
}
