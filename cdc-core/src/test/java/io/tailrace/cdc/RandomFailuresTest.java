package io.tailrace.cdc;

import static io.tailrace.cdc.Rig.BOTH;
import static io.tailrace.cdc.Shop.ddl;
import static io.tailrace.cdc.Shop.insert;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The invariant: whatever fails, an exactly-once target holds each change once, in order, and any other has no gap. */
class RandomFailuresTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final AtomicInteger failures = new AtomicInteger();

    static IntStream seeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nothingIsLostOrReordered(int seed) {
        Random random = new Random(seed * 7919L);
        List<String> expected = fillLog(random);
        ExactTarget exact = new ExactTarget();
        for (MemoryTarget target : List.of(exact, rig.target)) {
            Random acks = new Random(random.nextLong());
            target.ack = () -> acks.nextBoolean() ? Ack.DURABLE : Ack.BUFFERED;
            failAtRandom(target.calls, random.nextLong(), 15);
        }
        failAtRandom(rig.source.calls, random.nextLong(), 60);
        failAtRandom(rig.store.calls, random.nextLong(), 15);

        while (!runsToTheEnd(exact, random)) {
            assertThat(failures).as("the runs get somewhere").hasValueLessThan(5_000);
        }

        assertThat(failures).hasPositiveValue();
        assertThat(exact.stored()).isEqualTo(expected);
        assertHasNoGap(rig.target.stored(), expected);
    }

    private List<String> fillLog(Random random) {
        List<String> labels = new ArrayList<>();
        for (int transaction = 0; transaction < 30; transaction++) {
            Object[] changes = new Object[random.nextInt(random.nextInt(5) == 0 ? 30 : 4)];
            for (int i = 0; i < changes.length; i++) {
                changes[i] = random.nextInt(12) == 0 ? ddl("ddl" + labels.size()) : insert(labels.size());
                labels.add(Shop.label(changes[i]));
            }
            rig.source.add(changes);
        }
        return labels;
    }

    private void failAtRandom(Calls calls, long seed, int oneIn) {
        Random random = new Random(seed);
        calls.on("", () -> {
            if (random.nextInt(oneIn) == 0) {
                failures.incrementAndGet();
                throw random.nextBoolean() ? new RetryableException("injected") : new IOException("injected");
            }
        });
    }

    private boolean runsToTheEnd(ExactTarget exact, Random random) {
        TargetOptions options = BOTH.flushInterval(random.nextBoolean() ? Duration.ZERO : Duration.ofHours(1));
        Pipeline.Builder pipeline = rig.pipeline(options)
                .target("exact", exact, options)
                .batchBytes(100 + random.nextInt(1500))
                .queueBytes(1 + random.nextInt(4000));
        if (random.nextBoolean()) {
            pipeline.filter(Filters.transactionInfo());
        }
        rig.source.transactionsPerPoll = 1 + random.nextInt(8);
        try {
            rig.run(pipeline);
            return true;
        } catch (CdcException e) {
            assertThat(e).hasRootCauseMessage("injected");
            return false;
        }
    }

    /** A restart may go back, but each step forward is by one, and the last run reaches the end. */
    private static void assertHasNoGap(List<String> stored, List<String> expected) {
        int previous = -1;
        for (String label : stored) {
            int index = expected.indexOf(label);
            assertThat(index).as("%s in %s", label, stored).isBetween(0, previous + 1);
            previous = index;
        }
        assertThat(previous).isEqualTo(expected.size() - 1);
    }
}
