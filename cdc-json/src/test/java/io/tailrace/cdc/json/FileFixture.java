package io.tailrace.cdc.json;

import io.tailrace.cdc.IExactlyOnceTarget;
import io.tailrace.cdc.MetricRegistry;
import io.tailrace.cdc.TableName;
import io.tailrace.cdc.TargetContext;
import io.tailrace.cdc.TargetOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An output file, and targets for it that are driven by hand. */
abstract class FileFixture {
    record Context(String service, String targetName, boolean keepsCheckpoints) implements TargetContext {
        @Override
        public TargetOptions options() {
            return TargetOptions.defaults().sendData(true);
        }

        @Override
        public MetricRegistry metrics() {
            return new MetricRegistry();
        }

        @Override
        public void requestCopy(TableName table) {
            throw new AssertionError("A stream target needs no copy.");
        }
    }

    static final Context SHOP = new Context("shop", "log", true);
    static final Context STATELESS = new Context("shop", "log", false);
    static final Set<String> MAIN = Set.of("main");

    @TempDir
    Path folder;

    Path file;
    Path record;
    private final List<IExactlyOnceTarget> targets = new ArrayList<>();

    @BeforeEach
    void nameFiles() {
        file = folder.resolve("changes.jsonl");
        record = folder.resolve("changes.jsonl.state/jsonl.output.checkpoint");
    }

    @AfterEach
    void closeTargets() throws Exception {
        for (IExactlyOnceTarget target : targets) {
            target.close();
        }
    }

    IExactlyOnceTarget target(Path path) {
        IExactlyOnceTarget target = (IExactlyOnceTarget) JsonLinesTarget.toFile(path);
        targets.add(target);
        return target;
    }

    IExactlyOnceTarget started(Context context) throws Exception {
        IExactlyOnceTarget target = target(file);
        target.start(context);
        return target;
    }

    IExactlyOnceTarget claimed() throws Exception {
        IExactlyOnceTarget target = started(SHOP);
        target.claim(MAIN);
        return target;
    }

    /** Runs a target that commits these rows with the checkpoint "c1". */
    void commitAndClose(long... ids) throws Exception {
        IExactlyOnceTarget target = claimed();
        if (ids.length > 0) {
            target.save(Events.batch(ids));
        }
        target.commit(Map.of("main", "c1"));
        target.close();
    }

    /** Leaves the file as a process would that died just before the end of its last write. */
    void crash(IExactlyOnceTarget target) throws Exception {
        String written = content();
        target.close();
        Files.writeString(file, written.substring(0, written.length() - 5));
    }

    String content() throws IOException {
        return Files.readString(file);
    }
}
