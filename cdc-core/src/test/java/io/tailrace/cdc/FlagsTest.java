package io.tailrace.cdc;

import static io.tailrace.cdc.Rig.BOTH;
import static io.tailrace.cdc.Shop.ddl;
import static io.tailrace.cdc.Shop.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FlagsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @BeforeEach
    void fillLog() {
        rig.source.add(ddl("A")).add(insert(1), insert(2));
    }

    @Test
    void sendDataAloneGivesNoSchemaChanges() {
        rig.run(rig.pipeline(TargetOptions.defaults().sendData(true)));

        assertThat(rig.target.stored()).containsExactly("1", "2");
    }

    @Test
    void executeDdlAloneGivesNoRecords() {
        rig.run(rig.pipeline(TargetOptions.defaults().executeDdl(true)));

        assertThat(rig.target.stored()).containsExactly("A");
    }

    @Test
    void theDefaultIsALoudDryRunThatCounts() {
        rig.run(rig.pipeline(TargetOptions.defaults()));

        assertThat(rig.target.calls.all()).isEmpty();
        assertThat(rig.store.calls.all()).isEmpty();
        assertThat(rig.metrics.total("dry_run_events")).isEqualTo(3);
        assertThat(rig.metrics.total("events")).isZero();
        assertThat(rig.log)
                .anyMatch(line -> line.contains("is a DRY RUN"))
                .anyMatch(line -> line.contains("2 records and 1 schema changes"));

        rig.run(rig.pipeline(BOTH));
        assertThat(rig.target.stored()).containsExactly("A", "1", "2");
    }

    @Test
    void aDryRunFollowsTheRealTargets() {
        rig.run(rig.pipeline(BOTH));
        rig.source.add(insert(3));
        rig.run(rig.pipeline(BOTH).target("dry", new MemoryTarget(), TargetOptions.defaults()));

        assertThat(rig.metrics.total("dry_run_events")).isEqualTo(1);
        assertThat(rig.store.saved).containsOnlyKeys("out");
    }

    @Test
    void turningSendDataOnLaterIsRefusedUntilTheGapIsAccepted() {
        rig.run(rig.pipeline(BOTH.sendData(false)));
        rig.source.add(insert(3));

        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH))).hasMessageContaining("while send_data was off");
        rig.run(rig.pipeline(BOTH.acceptMissedChanges(true)));
        rig.source.add(insert(4));
        rig.run(rig.pipeline(BOTH));

        assertThat(rig.target.stored()).containsExactly("A", "3", "4");
        assertThat(rig.log).anyMatch(line -> line.contains("goes on without earlier changes"));
    }

    @Test
    void turningSendDataOnIsFineWhenNoRowWasWithheld() {
        rig.run(rig.pipeline(BOTH.sendData(false)).filter(record -> null));
        rig.source.add(insert(3));
        rig.run(rig.pipeline(BOTH));

        assertThat(rig.target.stored()).containsExactly("A", "3");
    }
}
