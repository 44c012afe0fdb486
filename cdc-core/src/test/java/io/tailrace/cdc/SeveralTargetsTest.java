package io.tailrace.cdc;

import static io.tailrace.cdc.Rig.BOTH;
import static io.tailrace.cdc.Rig.eventually;
import static io.tailrace.cdc.Shop.ddl;
import static io.tailrace.cdc.Shop.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SeveralTargetsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final MemoryTarget left = new MemoryTarget();
    private final MemoryTarget right = new MemoryTarget();

    private void place(String target, Done position) {
        MemorySource empty = new MemorySource();
        empty.start = position;
        rig.run(rig.pipeline().source(empty).target(target, new MemoryTarget(), BOTH));
    }

    private Pipeline.Builder both() {
        return rig.pipeline().target("left", left, BOTH).target("right", right, BOTH);
    }

    @Test
    void eachGetsOnlyWhatItLacks() {
        place("left", Done.of(1));
        place("right", Done.of(1, 2, 3));
        rig.source.add(insert(1)).add(insert(2)).add(ddl("A")).add(insert(4));
        rig.run(both());

        assertThat(left.stored()).containsExactly("2", "A", "4");
        assertThat(right.stored()).containsExactly("4");
        assertThat(rig.source.request.positions()).isEqualTo(Map.of("left", Done.of(1), "right", Done.of(1, 2, 3)));
        assertThat(rig.source.calls.all())
                .as("begin tells what no target lacks")
                .doesNotContain("send 1", "startPosition");
    }

    @Test
    void positionsNeedOnlyBePartlyOrdered() {
        place("left", Done.of(1, 3));
        place("right", Done.of(2, 4, 9));
        rig.source.add(insert(1)).add(insert(2)).add(insert(3)).add(insert(4));
        rig.run(both());

        assertThat(left.stored()).containsExactly("2", "4");
        assertThat(right.stored()).containsExactly("1", "3");
        assertThat(rig.store.position("left")).isEqualTo(Done.of(1, 2, 3, 4));
        assertThat(rig.store.position("right")).isEqualTo(Done.of(1, 2, 3, 4, 9));
        assertThat(rig.store.calls.threads).containsAll(left.calls.threads).containsAll(right.calls.threads);
    }

    @Test
    void aNewTargetBeginsAtTheSourcesStartWithAWarning() {
        place("left", Done.of());
        rig.source.add(insert(1)).add(insert(2)).start = Done.of(1);
        rig.run(both());

        assertThat(left.stored()).containsExactly("1", "2");
        assertThat(right.stored()).containsExactly("2");
        assertThat(rig.log).anyMatch(line -> line.startsWith("Target 'right' is new"));
    }

    @Test
    void aSlowTargetDoesNotHoldBackAnothersCheckpoint() {
        CountDownLatch release = new CountDownLatch(1);
        left.calls.on("save", release::await);
        rig.source.add(insert(1));
        rig.start(both());

        eventually(() -> assertThat(rig.store.position("right")).isEqualTo(Done.of(1)));
        assertThat(rig.store.position("left")).isEqualTo(Done.of());
        release.countDown();
    }

    @Test
    void whenOneFailsTheOtherStillGetsWhatWasRead() {
        left.calls.fail("save", new IOException("broken"));
        right.buffering();
        rig.source.add(insert(1));

        assertThatThrownBy(() -> rig.run(both())).hasMessageStartingWith("Target 'left'");
        assertThat(right.stored()).containsExactly("1");
    }
}
