package io.tailrace.cdc.processor.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tailrace.cdc.Ack;
import io.tailrace.cdc.DdlEvent;
import io.tailrace.cdc.PipelineState;
import io.tailrace.cdc.RunningPipeline;
import io.tailrace.cdc.TargetOptions;
import io.tailrace.cdc.testkit.MySqlServer;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Going on from a checkpoint, and refusing one that the log cannot continue. */
class ResumeTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eachTargetGetsOnlyWhatItLacks(boolean gtids) {
        MySqlServer server = Sources.server(gtids);
        String db = Sources.databaseWithTable(server);
        Follower follower = Follower.fromNow(server, db);
        List<Object> late = new CopyOnWriteArrayList<>();
        Runnable withBoth = () -> follower.pipeline()
                .target(
                        "late",
                        batch -> {
                            late.addAll(batch.records());
                            return Ack.DURABLE;
                        },
                        TargetOptions.defaults().sendData(true))
                .untilCaughtUp(true)
                .build()
                .run();
        withBoth.run();
        Sources.insert(server, db, 1);
        Sources.rotate(server);
        Sources.insert(server, db, 2);
        follower.catchUp();
        Sources.insert(server, db, 3);

        withBoth.run();

        assertThat(follower.allIds()).containsExactly(1L, 2L, 3L);
        assertThat(late).isEqualTo(follower.events());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPurgedChangeStopsThePipelineAndLeavesTheCheckpoint(boolean gtids) {
        MySqlServer server = Sources.server(gtids);
        String db = Sources.databaseWithTable(server);
        Follower follower = Follower.fromNow(server, db);
        String checkpoint = follower.checkpoint();
        Sources.insert(server, db, 1);
        Sources.purge(server);

        assertThatThrownBy(follower::catchUp).hasMessageContainingAll("purged", "binlog_expire_logs_seconds");
        assertThat(follower.pipeline().build().check())
                .anyMatch(problem -> problem.isError() && problem.message().contains("purged"));
        assertThat(follower.checkpoint()).isEqualTo(checkpoint);
    }

    @Test
    void withGtidsAPurgeOfDeliveredFilesDoesNoHarm() {
        MySqlServer server = MySqlServer.shared();
        String db = Sources.databaseWithTable(server);
        Follower follower = Follower.fromNow(server, db);
        if (server.isAtLeast("8.3")) {
            server.execute("SET gtid_next = 'AUTOMATIC:nightly'", "CREATE TABLE " + db + ".tagged (id INT)");
            assertThat(((DdlEvent) follower.catchUp().get(0)).globalId()).endsWith(":nightly:1");
        }
        Sources.insert(server, db, 1);
        follower.catchUp();
        Sources.purge(server);
        Sources.insert(server, db, 2);

        assertThat(follower.newIds()).containsExactly(2L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCheckpointFromAnotherServerIsRefused(boolean gtids) {
        MySqlServer server = Sources.server(gtids);
        Follower follower = Follower.fromNow(server, Sources.databaseWithTable(server));
        String checkpoint = follower.checkpoint();

        assertThatThrownBy(follower.reading(Sources.live(Sources.server(!gtids)))::catchUp)
                .hasMessageContainingAll("from another server", "Point 'uri' at the right one");
        assertThat(follower.checkpoint()).isEqualTo(checkpoint);
    }

    @Test
    void aPromotedReplicaGoesOnByGtidAndAResetLogIsRefused() {
        try (MySqlServer primary = MySqlServer.builder().start();
                MySqlServer replica =
                        MySqlServer.builder().option("--server-id=77").start()) {
            String db = Sources.databaseWithTable(primary);
            Follower follower = Follower.fromNow(primary, db);
            assertThatThrownBy(follower.reading(Sources.live(replica))::catchUp).hasMessageContaining("another server");

            replica.execute(
                    "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '" + primary.host() + "', SOURCE_PORT = "
                            + primary.port() + ", SOURCE_USER = 'root', SOURCE_AUTO_POSITION = 1, SOURCE_SSL = 1",
                    "START REPLICA");
            Sources.insert(primary, db, 1);
            assertThat(follower.reading(Sources.live(primary)).newIds()).containsExactly(1L);
            Sources.insert(primary, db, 2);
            replica.execute(
                    "DO WAIT_FOR_EXECUTED_GTID_SET('" + Sources.status(primary).get(4) + "', 60)", "STOP REPLICA");
            Sources.insert(replica, db, 3);
            assertThat(follower.reading(Sources.live(replica)).newIds()).containsExactly(2L, 3L);
            assertThatThrownBy(follower.reading(Sources.live(primary))::catchUp)
                    .hasMessageContainingAll("ahead of its source", "lacks the transactions");

            // The new file has the old name and is longer, so only its header gives it away.
            long now = Instant.now().getEpochSecond();
            await().until(() -> Instant.now().getEpochSecond() > now);
            replica.execute(replica.isAtLeast("8.2") ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER");
            Sources.insert(replica, db, LongStream.range(10, 40).toArray());
            assertThatThrownBy(follower.reading(Sources.live(replica))::catchUp).hasMessageContaining("was reset");
        }
    }

    @Test
    void aServerRestartIsWaitedOutButAServerThatNeverAnsweredIsNot() {
        try (MySqlServer server = MySqlServer.builder()
                .gtids(false)
                .option("--binlog-checksum=NONE")
                .start()) {
            String db = Sources.databaseWithTable(server);
            Follower follower = new Follower(Sources.live(server));
            try (RunningPipeline running = follower.pipeline().build().start()) {
                Sources.insert(server, db, 1);
                server.stop();
                await().until(running::state, PipelineState.RETRYING::equals);
                assertThatThrownBy(new Follower(Sources.live(server))::catchUp)
                        .hasMessageContainingAll(
                                "Cannot reach MySQL at " + server.host(), "Check that the server is running");

                server.start();
                Sources.insert(server, db, 2);
                server.execute("SET GLOBAL binlog_checksum = CRC32");
                Sources.insert(server, db, 3);
                await().untilAsserted(() -> assertThat(follower.allIds()).containsExactly(1L, 2L, 3L));
            }
        }
    }
}
