package io.tailrace.cdc;

import static io.tailrace.cdc.Rig.BOTH;
import static io.tailrace.cdc.Rig.DATA;
import static io.tailrace.cdc.Rig.RARELY_FLUSHED;
import static io.tailrace.cdc.Shop.ddl;
import static io.tailrace.cdc.Shop.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DdlOrderTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aSchemaChangeComesBetweenFlushes() {
        rig.target.buffering();
        rig.source.add(insert(1)).add(ddl("A")).add(insert(2));
        rig.run(rig.pipeline(RARELY_FLUSHED));

        assertThat(rig.target.lifecycle())
                .containsExactly("start", "save 1", "flush", "ddl A", "flush", "save 2", "flush", "close");
    }

    @Test
    void aFailedSchemaChangeLeavesTheCheckpointBeforeIt() {
        rig.source.add(insert(1)).add(ddl("A")).add(insert(2));
        rig.target.calls.fail("ddl", new IOException("syntax"));

        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH))).hasMessageContaining("syntax");
        assertThat(rig.store.position("out")).isEqualTo(Done.of(1));
        assertThat(rig.target.stored()).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ddl A", "save 1", "ddl B", "ddl C", "save 3", "ddl D"})
    void aTransactionOfRowsAndSchemaChangesResumesAtAnyPoint(String failingCall) {
        rig.source.add(ddl("A"), insert(1), insert(2), ddl("B"), ddl("C"), insert(3), ddl("D"));
        rig.target.calls.failOnce(failingCall, new IOException("crash"));
        assertThatThrownBy(() -> rig.run(rig.pipeline(BOTH))).hasMessageContaining("crash");

        rig.run(rig.pipeline(BOTH));
        assertThat(rig.target.stored()).containsExactly("A", "1", "2", "B", "C", "3", "D");
    }

    @Test
    void aSchemaChangeCutsItsTransactionOnlyForTargetsThatTakeIt() {
        MemoryTarget rowsOnly = new MemoryTarget();
        rig.source.add(insert(1), ddl("A"), insert(2));
        rig.run(rig.pipeline(BOTH).target("rows", rowsOnly, DATA));

        assertThat(rig.target.batches).extracting(ChangeBatch::isComplete).containsExactly(true, true);
        assertThat(rowsOnly.lifecycle()).containsExactly("start", "save 1,2", "close");
    }
}
