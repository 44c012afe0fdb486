package io.tailrace.cdc;

import static io.tailrace.cdc.Rig.BOTH;
import static io.tailrace.cdc.Rig.RARELY_FLUSHED;
import static io.tailrace.cdc.Shop.ids;
import static io.tailrace.cdc.Shop.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ExactlyOnceTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final ExactTarget target = new ExactTarget();

    private void run(TargetOptions options) {
        rig.run(rig.pipeline().target("out", target, options));
    }

    @Test
    void claimsAfterStartAndCommitsInPlaceOfFlush() {
        target.buffering();
        rig.source.add(insert(1));
        run(RARELY_FLUSHED);

        assertThat(target.lifecycle())
                .containsExactly("start", "claim [main]", "commit", "written", "save 1", "commit", "written", "close");
        assertThat(target.checkpoints).containsExactly(entry("main", rig.store.saved.get("out")));
    }

    @Test
    void aBatchCarriesTheCheckpointThatHoldsAfterIt() {
        rig.source.add(insert(1)).add(insert(2));
        rig.run(rig.pipeline().target("out", target, BOTH).batchBytes(1));

        assertThat(target.batches)
                .extracting(batch -> MemoryStore.positionIn(batch.checkpoints().get("main")))
                .containsExactly(Done.of(1), Done.of(1, 2));
    }

    @Test
    void commitsWhenOnlyTheCheckpointMoved() {
        rig.source.add().add();
        run(BOTH);

        assertThat(MemoryStore.positionIn(target.checkpoints.get("main"))).isEqualTo(Done.of(1, 2));
    }

    @Test
    void itsOwnCopyWinsOverAnOlderOrMissingOne() {
        run(BOTH);
        String older = rig.store.saved.get("out");
        rig.source.add(insert(1));
        run(BOTH);

        rig.store.saved.put("out", older);
        rig.source.add(insert(2));
        run(BOTH);
        rig.store.saved.clear();
        run(BOTH);

        assertThat(target.stored()).isEqualTo(ids(1, 2));
        assertThat(rig.store.position("out")).isEqualTo(Done.of(1, 2));
    }

    @Test
    void itsOwnCopyWinsOverANewerOne() {
        rig.source.add(insert(1));
        run(BOTH);
        ExactTarget restoredBackup = new ExactTarget();
        restoredBackup.checkpoints = target.checkpoints;
        rig.source.add(insert(2));
        run(BOTH);

        rig.run(rig.pipeline().target("out", restoredBackup, BOTH));
        assertThat(restoredBackup.stored()).containsExactly("2");
    }

    @Test
    void aCommitWhoseAnswerIsLostIsNotRepeated() {
        rig.source.add(insert(1));
        target.calls.once("save", () -> target.calls.failOnce("written", new RetryableException("timeout")));
        run(BOTH);

        assertThat(target.calls.count("start")).isEqualTo(2);
        assertThat(target.stored()).containsExactly("1");
    }

    @Test
    void aTargetThatLostItsDataIsRefusedUnlessThatIsAccepted() {
        rig.source.add(insert(1));
        rig.run(rig.pipeline().target("out", new ExactTarget(), BOTH));
        rig.source.add(insert(2));

        assertThatThrownBy(() -> run(BOTH))
                .hasMessageContaining("something is now missing from the data and checkpoint in the target");
        run(BOTH.acceptMissedChanges(true));
        assertThat(target.stored()).containsExactly("2");
    }

    @Test
    void acceptingLostDataOnceAlsoAcceptsWithheldRows() {
        rig.source.add(insert(1));
        rig.run(rig.pipeline().target("out", new ExactTarget(), BOTH.sendData(false)));
        run(BOTH.acceptMissedChanges(true));

        rig.source.add(insert(2));
        run(BOTH);
        assertThat(target.stored()).containsExactly("2");
    }

    @Test
    void withoutCheckpointsNothingIsClaimedAndTheMapIsEmpty() {
        target.buffering();
        rig.source.add(insert(1));
        rig.run(rig.pipeline().target("out", target, BOTH).noCheckpoints());

        assertThat(target.calls.count("claim")).isZero();
        assertThat(target.checkpoints).isEmpty();
        assertThat(target.stored()).containsExactly("1");
    }
}
