package io.tailrace.cdc.internal;

import io.tailrace.cdc.CdcException;
import io.tailrace.cdc.IProcessor;
import io.tailrace.cdc.Position;
import io.tailrace.cdc.TableName;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A checkpoint as one line of ASCII JSON, which starts with its format's version and ends with a CRC-32 of the rest. */
final class CheckpointFormat<P extends Position<P>> {
    private static final long VERSION = 1;

    private final IProcessor<P> processor;

    CheckpointFormat(IProcessor<P> processor) {
        this.processor = processor;
    }

    String encode(Checkpoint<P> checkpoint) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("version", VERSION);
        json.put("source", processor.type());
        json.put("position", new TreeMap<>(checkpoint.position().fields()));
        if (!checkpoint.partial().isEmpty()) {
            Map<String, Object> partial = new TreeMap<>();
            checkpoint
                    .partial()
                    .forEach((transaction, progress) -> partial.put(
                            transaction,
                            new TreeMap<>(
                                    Map.of("sequence", progress.sequence(), "statements", progress.statements()))));
            json.put("partial", partial);
        }
        if (checkpoint.copyProgress() != null) {
            json.put("copy_progress", checkpoint.copyProgress());
        }
        if (!checkpoint.copyRequests().isEmpty()) {
            json.put(
                    "copy_requests",
                    checkpoint.copyRequests().stream()
                            .map(table -> List.of(table.schema(), table.table()))
                            .toList());
        }
        if (checkpoint.rowsWithheld()) {
            json.put("rows_withheld", true);
        }
        json.put("crc", crc(json));
        return text(json);
    }

    /** Reads a checkpoint back. {@code place} says where it is kept, for the error. */
    Checkpoint<P> decode(String text, String place) {
        try {
            Map<?, ?> json = as(Map.class, JsonParser.parse(text));
            long version = as(Long.class, json.get("version"));
            if (version > VERSION) {
                throw new CdcException("The checkpoint in " + place + " has format version " + version
                        + ", but this release reads up to " + VERSION + ". Use the Tailrace release that wrote it.");
            }
            Object crc = json.remove("crc");
            if (!crc(json).equals(crc)) {
                throw new IllegalArgumentException("its checksum does not match");
            }
            if (!processor.type().equals(json.get("source"))) {
                throw new CdcException("The checkpoint in " + place + " is from a " + json.get("source")
                        + " source, not " + processor.type() + ". Give this pipeline its own service name.");
            }
            return read(json);
        } catch (IllegalArgumentException e) {
            throw new CdcException(
                    "The checkpoint in " + place + " is damaged: " + e.getMessage() + ". Restore it from a backup, or"
                            + " delete it: a target that keeps its own copy goes on from there, and any other begins"
                            + " again at the source's 'start'.",
                    e);
        }
    }

    private Checkpoint<P> read(Map<?, ?> json) {
        Map<String, String> fields = new HashMap<>();
        Map<?, ?> position = as(Map.class, json.get("position"));
        position.forEach((key, value) -> fields.put(key.toString(), as(String.class, value)));

        Map<String, Checkpoint.Progress> partial = new HashMap<>();
        if (json.get("partial") instanceof Map<?, ?> transactions) {
            transactions.forEach((name, value) -> {
                Map<?, ?> done = as(Map.class, value);
                partial.put(
                        name.toString(),
                        new Checkpoint.Progress(
                                as(Long.class, done.get("sequence")), as(Long.class, done.get("statements"))));
            });
        }

        List<TableName> requests = new ArrayList<>();
        if (json.get("copy_requests") instanceof List<?> tables) {
            for (Object table : tables) {
                if (!(table instanceof List<?> name) || name.size() != 2) {
                    throw new IllegalArgumentException("a table's name is malformed");
                }
                requests.add(new TableName(as(String.class, name.get(0)), as(String.class, name.get(1))));
            }
        }
        return new Checkpoint<>(
                processor.parsePosition(fields),
                partial,
                json.get("copy_progress") instanceof String progress ? progress : null,
                requests,
                json.containsKey("rows_withheld"));
    }

    private static <T> T as(Class<T> type, @Nullable Object value) {
        if (value == null || !type.isInstance(value)) {
            throw new IllegalArgumentException("a field is missing or malformed");
        }
        return type.cast(value);
    }

    private static String crc(Map<?, ?> json) {
        CRC32 crc = new CRC32();
        crc.update(text(json).getBytes(StandardCharsets.US_ASCII));
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }

    /** Keys are sorted, but for the version and the CRC, so a store that reorders JSON does not break the checksum. */
    private static String text(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.keySet().stream()
                    .map(String::valueOf)
                    .sorted(Comparator.comparing((String key) -> key.equals("crc"))
                            .thenComparing(key -> !key.equals("version"))
                            .thenComparing(Comparator.naturalOrder()))
                    .map(key -> quoted(key) + ":" + text(map.get(key)))
                    .collect(Collectors.joining(",", "{", "}"));
        } else if (value instanceof List<?> items) {
            return items.stream().map(CheckpointFormat::text).collect(Collectors.joining(",", "[", "]"));
        }
        return value instanceof String string ? quoted(string) : String.valueOf(value);
    }

    private static String quoted(String string) {
        StringBuilder json = new StringBuilder("\"");
        for (int i = 0; i < string.length(); i++) {
            char character = string.charAt(i);
            if (character < ' ' || character > '~' || character == '"' || character == '\\') {
                json.append("\\u").append(HexFormat.of().toHexDigits(character));
            } else {
                json.append(character);
            }
        }
        return json.append('"').toString();
    }
}
