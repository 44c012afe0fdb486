package io.tailrace.cdc.json.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BoundedCacheTest {
    private final List<Integer> made = new ArrayList<>();
    private final BoundedCache<Integer, String> cache = new BoundedCache<>(key -> {
        made.add(key);
        return "for " + key;
    });

    @Test
    void aRunOfEqualKeysNeedsOneValue() {
        assertThat(IntStream.of(1000, 1000, 2000, 2000).mapToObj(cache::get))
                .containsExactly("for 1000", "for 1000", "for 2000", "for 2000");
        assertThat(made).containsExactly(1000, 2000);
    }

    @Test
    void aKeyIsKeptOnceItHasComeBack() {
        assertThat(Stream.of(1, 2, 1, 2, 1, 2).map(cache::get))
                .containsExactly("for 1", "for 2", "for 1", "for 2", "for 1", "for 2");
        assertThat(made).containsExactly(1, 2, 1, 2);
    }

    @Test
    void keysThatPassOnceDoNotPushOutTheOthers() {
        Stream.of(1, 2, 1, 2).forEach(cache::get);
        IntStream.range(3, 5000).forEach(cache::get);
        made.clear();

        assertThat(Stream.of(1, 2).map(cache::get)).containsExactly("for 1", "for 2");
        assertThat(made).isEmpty();
    }
}
