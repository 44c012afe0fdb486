package io.tailrace.cdc.processor.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.cdc.ChangeRecord;
import io.tailrace.cdc.testkit.MySqlServer;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Offsets in a binlog have 32 bits, but one transaction can make a file longer than that. */
@Tag("soak")
class HugeFileTest {
    @Test
    @Timeout(1200)
    void positionsGoOnPastFourGibibytes() {
        try (MySqlServer server = MySqlServer.builder().gtids(false).start()) {
            String db = Sources.databaseWithTable(server);
            String bulk = server.createDatabase("bulk");
            server.execute("CREATE TABLE " + bulk + ".sink (v LONGBLOB) ENGINE = BLACKHOLE");
            Follower follower = Follower.fromNow(server, db);
            server.execute(
                    "BEGIN",
                    "INSERT INTO " + bulk + ".sink WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n"
                            + " WHERE i < 440) SELECT REPEAT('x', 10000000) FROM n",
                    "INSERT INTO " + db + ".t (id) VALUES (1)",
                    "COMMIT");
            Sources.insert(server, db, 2);

            List<ChangeRecord> records = follower.newRecords();
            Sources.insert(server, db, 3);
            follower.catchUp();

            assertThat(records.get(0).position()).isBetween(4_400_000_000L, 4_401_000_000L);
            assertThat(follower.allIds()).containsExactly(1L, 2L, 3L);
        }
    }
}
