package io.tailrace.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MetricRegistryTest {
    private final MetricRegistry registry = new MetricRegistry();

    @Test
    void aNameAndItsTagsGiveOneCounterForAllThreads() {
        IntStream.range(0, 1000)
                .parallel()
                .forEach(i -> registry.tagged("a", "1")
                        .tagged("b", "2")
                        .counter("rows")
                        .increment());

        assertThat(registry.tagged("b", "2").tagged("a", "1").counter("rows").sum())
                .isEqualTo(1000);
    }

    @Test
    void aViewListsAndSumsOnlyWhatCarriesItsTags() {
        registry.tagged("target", "b").counter("rows").add(3);
        registry.tagged("target", "a").counter("rows").add(2);
        registry.gauge("lag", () -> 9);

        assertThat(registry.metrics()).hasToString("[lag{} 9, rows{target=a} 2, rows{target=b} 3]");
        assertThat(registry.total("rows")).isEqualTo(5);
        assertThat(registry.tagged("target", "a").total("rows")).isEqualTo(2);
    }

    @Test
    void aGaugeIsLiveReplacesAnEarlierOneAndIsNoCounter() {
        AtomicLong lag = new AtomicLong();
        registry.gauge("lag", () -> 1);
        registry.gauge("lag", lag::get);
        lag.set(4);

        assertThat(registry.total("lag")).isEqualTo(4);
        assertThat(registry.metrics().get(0).isCounter()).isFalse();
        assertThatThrownBy(() -> registry.counter("lag")).hasMessageContaining("is a gauge");
    }
}
