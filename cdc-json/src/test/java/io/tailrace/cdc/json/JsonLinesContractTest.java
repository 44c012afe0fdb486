package io.tailrace.cdc.json;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tailrace.cdc.ITarget;
import io.tailrace.cdc.TableName;
import io.tailrace.cdc.testkit.StreamTargetContract;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class JsonLinesContractTest {
    @Nested
    class ToFile implements StreamTargetContract {
        @TempDir
        Path folder;

        @Override
        public ITarget newTarget() {
            return JsonLinesTarget.toFile(folder.resolve("changes.jsonl"));
        }

        @Override
        public List<Map<String, Object>> readChanges(TableName table) throws IOException {
            return parse(Files.readAllBytes(folder.resolve("changes.jsonl")));
        }
    }

    @Nested
    class ToStream implements StreamTargetContract {
        private final ByteArrayOutputStream out = new ByteArrayOutputStream();

        @Override
        public ITarget newTarget() {
            return JsonLinesTarget.to(out);
        }

        @Override
        public List<Map<String, Object>> readChanges(TableName table) throws IOException {
            return parse(out.toByteArray());
        }
    }

    private static List<Map<String, Object>> parse(byte[] lines) throws IOException {
        return new ObjectMapper()
                .readerFor(Map.class)
                .<Map<String, Object>>readValues(lines)
                .readAll();
    }
}
