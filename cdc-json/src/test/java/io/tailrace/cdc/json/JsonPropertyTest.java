package io.tailrace.cdc.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tailrace.cdc.ChangeRecord;
import io.tailrace.cdc.JsonText;
import org.junit.jupiter.api.Test;

class JsonPropertyTest {
    private static final int RECORDS = 3000;
    private static final JsonMapper DATABIND = JsonMapper.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    private final JsonEventWriter writer = new JsonEventWriter();

    @Test
    void theWriterGivesWhatToJsonGivesInTheSameOrder() throws Exception {
        RandomRecords records = new RandomRecords(1);
        for (int i = 0; i < RECORDS; i++) {
            ChangeRecord record = records.next();
            String line = new String(writer.toBytes(record), UTF_8);

            assertThat(line).doesNotContainPattern("\\R");
            assertThat(normalised(line))
                    .as("record %d", i)
                    .isEqualTo(normalised(DATABIND.writeValueAsString(record.toJson())));
        }
    }

    @Test
    void aRecordReadWithItsSchemaEqualsTheOneWritten() {
        RandomRecords records = new RandomRecords(2);
        for (int i = 0; i < RECORDS; i++) {
            ChangeRecord record = records.next();
            JsonEventReader reader =
                    new JsonEventReader(table -> record.record().schema());

            assertThat(reader.read(writer.toBytes(record))).as("record %d", i).isEqualTo(record);
        }
    }

    @Test
    void aRecordReadWithoutASchemaIsWrittenAsTheSameJson() {
        RandomRecords records = new RandomRecords(3);
        JsonEventReader reader = new JsonEventReader();
        for (int i = 0; i < RECORDS; i++) {
            String line = new String(writer.toBytes(records.next()), UTF_8);
            String again = new String(writer.toBytes((ChangeRecord) reader.read(line)), UTF_8);

            assertThat(JsonText.of(again).value())
                    .as("record %d", i)
                    .isEqualTo(JsonText.of(line).value());
        }
    }

    private static String normalised(String json) throws Exception {
        return DATABIND.writeValueAsString(JsonText.of(json).value());
    }
}
