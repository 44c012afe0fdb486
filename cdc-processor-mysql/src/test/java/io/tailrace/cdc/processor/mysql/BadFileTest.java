package io.tailrace.cdc.processor.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.cdc.CdcException;
import io.tailrace.cdc.testkit.MySqlServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged copies of real binlog files. */
class BadFileTest {
    private static final List<Path> ORIGINALS = new ArrayList<>();
    private static List<List<String>> events;

    @TempDir
    Path folder;

    /** Three files; the first holds ids 1 and 2, the others 3 and 4. */
    @BeforeAll
    static void record(@TempDir Path recordings) {
        MySqlServer server = MySqlServer.shared();
        String db = Sources.databaseWithTable(server);
        String first = Sources.rotate(server);
        for (long[] ids : new long[][] {{1, 2}, {3}, {4}}) {
            Sources.insert(server, db, ids);
            ORIGINALS.add(Sources.closeAndCopy(server, recordings));
        }
        events = Sources.query(server, "SHOW BINLOG EVENTS IN '" + first + "'");
    }

    private static byte[] original(int index) throws IOException {
        return Files.readAllBytes(ORIGINALS.get(index));
    }

    private Path put(int index, byte[] content) throws IOException {
        return Files.write(folder.resolve(ORIGINALS.get(index).getFileName()), content);
    }

    private static List<String> lastEvent(String type) {
        return events.stream()
                .filter(row -> row.get(2).equals(type))
                .reduce((a, b) -> b)
                .orElseThrow();
    }

    private Follower follower() {
        return new Follower(MySqlProcessor.builder(folder));
    }

    @Test
    void aCutAnywhereInsideATransactionIsReportedAndTheWholeFileGoesOn() throws IOException {
        int start = Integer.parseInt(lastEvent("Gtid").get(1));
        for (int length = start + 1; length < Integer.parseInt(lastEvent("Xid").get(4)); length++) {
            put(0, Arrays.copyOf(original(0), length));
            Follower follower = follower();
            assertThatThrownBy(follower::catchUp).hasMessageContainingAll("truncated", "Copy the whole file again");
            assertThat(follower.allIds()).containsExactly(1L);

            put(0, original(0));
            assertThat(follower.newIds()).containsExactly(2L);
        }
    }

    @Test
    void anyChangedByteIsNoticed() throws IOException {
        for (int at = 0; at < original(0).length; at++) {
            byte[] damaged = original(0);
            damaged[at] ^= 0x10;
            put(0, damaged);
            Follower follower = follower();

            assertThatThrownBy(follower::catchUp)
                    .as("byte " + at)
                    .isInstanceOf(CdcException.class)
                    .hasMessageMatching(".*(corrupt|not a binlog).*");
            assertThat(List.of(1L, 2L).subList(0, follower.allIds().size())).isEqualTo(follower.allIds());
        }
    }

    @Test
    void aMissingFileOrAMissingEndIsAGap() throws IOException {
        put(0, original(0));
        put(2, original(2));
        Follower follower = follower();
        assertThatThrownBy(follower::catchUp).hasMessageContaining("files are missing between");
        assertThatThrownBy(follower::catchUp).hasMessageContaining("files are missing between");

        put(1, original(1));
        assertThat(follower.newIds()).containsExactly(3L, 4L);

        put(0, Arrays.copyOf(original(0), Integer.parseInt(lastEvent("Gtid").get(1))));
        Follower fresh = follower();
        assertThatThrownBy(fresh::catchUp).hasMessageContainingAll("truncated", "no closing event");
        assertThatThrownBy(fresh::catchUp).hasMessageContainingAll("truncated", "no closing event");
        assertThat(fresh.pipeline().build().check())
                .anyMatch(problem -> problem.message().contains("truncated"));
    }

    @Test
    void aRestartDoesNotExcuseAShortFile() throws IOException {
        try (MySqlServer server = MySqlServer.builder().start()) {
            String db = Sources.databaseWithTable(server);
            Sources.insert(server, db, 1);
            Path first = folder.resolve(Sources.status(server).get(0));
            String name = first.getFileName().toString();
            server.copyDataFile(name, first);
            int length = (int) Files.size(first);
            Sources.insert(server, db, 2);
            server.stop();
            server.start();
            Sources.insert(server, db, 3);
            Sources.closeAndCopy(server, folder);
            Follower follower = follower();
            assertThatThrownBy(follower::catchUp).hasMessageContainingAll("truncated", "no closing event");

            server.copyDataFile(name, first);
            Files.write(first, Arrays.copyOf(Files.readAllBytes(first), length));
            assertThatThrownBy(follower::catchUp).hasMessageContainingAll("truncated", "lacks the transactions");

            server.copyDataFile(name, first);
            follower.catchUp();
            assertThat(follower.allIds()).containsExactly(1L, 2L, 3L);
        }
    }

    @Test
    void aStartAtAFilesVeryEndGoesOnInTheNext() throws IOException {
        Path first = put(0, original(0));
        Follower latest = new Follower(MySqlProcessor.builder(folder).start(Start.latest()));
        latest.catchUp();
        put(1, original(1));
        Start end = Start.at(first.getFileName().toString(), Files.size(first));

        assertThat(latest.newIds()).containsExactly(3L);
        assertThat(new Follower(MySqlProcessor.builder(folder).start(end)).newIds())
                .containsExactly(3L);
    }

    @Test
    void aCheckLooksOnlyAtWhatFollowsTheStart() throws IOException {
        put(0, withUnknownType(lastEvent("Write_rows"), false));
        Start second = Start.at(put(1, original(1)).getFileName().toString(), 4);

        assertThat(follower().pipeline().build().check())
                .singleElement()
                .asString()
                .contains("unknown type");
        assertThat(new Follower(MySqlProcessor.builder(folder).start(second))
                        .pipeline()
                        .build()
                        .check())
                .isEmpty();
    }

    @Test
    void filesThatWereReadMayBeRemoved() throws IOException {
        Path first = put(0, original(0));
        Files.writeString(folder.resolve("binlog.index"), "not a log");
        Follower follower = follower();
        follower.catchUp();
        Files.delete(first);
        put(1, original(1));

        assertThat(follower.newIds()).containsExactly(3L);
    }

    @Test
    void aCheckpointPastTheFilesEndIsRefused() throws IOException {
        put(0, original(0));
        Follower follower = follower();
        follower.catchUp();
        put(0, Arrays.copyOf(original(0), Integer.parseInt(lastEvent("Gtid").get(1))));

        assertThatThrownBy(follower::catchUp).hasMessageContaining("ahead of its source");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Write_rows", "Table_map", "Query", "Xid", "Gtid"})
    void anUnknownEventStopsThePipeline(String replaced) throws IOException {
        put(0, withUnknownType(lastEvent(replaced), false));
        Follower follower = follower();

        assertThatThrownBy(follower::catchUp).hasMessageContainingAll("unknown type 99", "could hold data");
        assertThat(follower.allIds()).containsExactly(1L);
    }

    @Test
    void anUnknownEventThatTheServerCallsIgnorablePasses() throws IOException {
        put(0, withUnknownType(lastEvent("Write_rows"), true));
        assertThat(follower().newIds()).containsExactly(1L);
    }

    private static byte[] withUnknownType(List<String> event, boolean ignorable) throws IOException {
        byte[] file = original(0);
        int start = Integer.parseInt(event.get(1));
        int checksumAt = Integer.parseInt(event.get(4)) - 4;
        file[start + 4] = 99;
        file[start + 17] |= (byte) (ignorable ? 0x80 : 0);
        CRC32 crc = new CRC32();
        crc.update(file, start, checksumAt - start);
        ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).putInt(checksumAt, (int) crc.getValue());
        return file;
    }

    @Test
    void whatIsNoBinlogIsNamedSo() throws IOException {
        assertThatThrownBy(follower()::catchUp).hasMessageContaining("holds no binlog file");
        assertThatThrownBy(new Follower(MySqlProcessor.builder(folder.resolve("none")))::catchUp)
                .hasMessageContaining("There is no binlog at");
        put(0, new byte[0]);
        assertThatThrownBy(follower()::catchUp).hasMessageContaining("is not a binlog file");
        Files.write(folder.resolve("relay.000001"), original(1));
        assertThatThrownBy(follower()::catchUp).hasMessageContaining("holds several logs");
    }
}
