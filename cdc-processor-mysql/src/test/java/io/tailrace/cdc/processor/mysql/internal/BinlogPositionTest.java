package io.tailrace.cdc.processor.mysql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.cdc.processor.mysql.internal.binlog.GtidSet;
import io.tailrace.cdc.processor.mysql.internal.transaction.Mark;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BinlogPositionTest {
    private static final String A = "aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa";
    private static final String B = "bbbbbbbb-bbbb-bbbb-bbbb-bbbbbbbbbbbb";

    private static BinlogPosition at(String server, String file, long offset, String gtids) {
        Mark mark = new Mark(file, offset, GtidSet.parse(gtids));
        return new BinlogPosition(new BinlogPosition.Origin(server, 1, 1_700_000_000), mark, mark, false, true);
    }

    @Test
    void theFieldsOfFormatVersionOneKeepOpening() {
        Map<String, String> stored = Map.of(
                "server_uuid",
                A,
                "server_id",
                "1",
                "file_created",
                "1700000000",
                "file_ended",
                "false",
                "by_gtid",
                "true",
                "file",
                "binlog.000002",
                "position",
                "900",
                "gtids",
                A + ":1-9",
                "restart_file",
                "binlog.000001",
                "restart_position",
                "157");
        Map<String, String> whole = new HashMap<>(stored);
        whole.put("restart_gtids", A + ":1-4");

        BinlogPosition position = BinlogPosition.parse(whole);

        assertThat(position.delivered()).isEqualTo(new Mark("binlog.000002", 900, GtidSet.parse(A + ":1-9")));
        assertThat(position.restart()).isEqualTo(new Mark("binlog.000001", 157, GtidSet.parse(A + ":1-4")));
        assertThat(position.fields()).isEqualTo(whole);
        assertThatThrownBy(() -> BinlogPosition.parse(stored)).hasMessageContaining("restart_gtids");
    }

    @Test
    void filesAreOrderedByTheirNumber() {
        BinlogPosition position = at(A, "binlog.1000000", 500, "");

        assertThat(position.covers("binlog.999999:9000")).isTrue();
        assertThat(position.covers("binlog.1000000:499")).isTrue();
        assertThat(position.covers("binlog.1000000:500")).isFalse();
    }

    @Test
    void aReplayNeverMovesAPositionBack() {
        BinlogPosition ahead = at(A, "binlog.000002", 500, A + ":1-9");

        assertThat(ahead.advancedTo(at(A, "binlog.000001", 900, A + ":1-5"))).isEqualTo(ahead);
        assertThat(ahead.advancedTo(at(B, "binlog.000001", 300, A + ":1-5," + B + ":1")))
                .isEqualTo(at(B, "binlog.000001", 300, A + ":1-9," + B + ":1"));
    }
}
