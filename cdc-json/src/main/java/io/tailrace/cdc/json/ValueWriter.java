package io.tailrace.cdc.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tailrace.cdc.JsonText;
import io.tailrace.cdc.JsonValues;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes values as UTF-8 JSON. Jackson sees each as a document of its own, and the punctuation between them is written
 * raw. So a key and its comma are one copy of ready bytes, and a failure leaves no nesting to unwind.
 */
final class ValueWriter {
    private static final JsonFactory FACTORY = new JsonFactoryBuilder()
            .rootValueSeparator((String) null)
            // Before Java 19, the JDK's digits are not always the shortest.
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .build();
    private static final int HEX_CHUNK_BYTES = 2048;

    /** A value that neither the format nor databind can write. */
    static final class UnknownType extends Exception {
        UnknownType(Class<?> type, JsonProcessingException cause) {
            super(type.getName(), cause);
        }
    }

    /** Databind is slow to load, and only a user's own types need it. */
    private static final class Databind {
        static final ObjectMapper MAPPER = new ObjectMapper();
    }

    private final JsonGenerator json;

    ValueWriter(OutputStream out) {
        try {
            json = FACTORY.createGenerator(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void value(@Nullable Object value) throws IOException, UnknownType {
        if (value instanceof Long number) {
            json.writeNumber(number.longValue());
        } else if (value instanceof String text) {
            text(text);
        } else if (value instanceof JsonText document) {
            json.writeRaw(Escapes.forOneLine(document.text()));
        } else if (value instanceof byte[] bytes) {
            hex(bytes);
        } else if (value instanceof Double || value instanceof Float || value instanceof BigInteger) {
            plain(value);
        } else {
            plain(JsonValues.toJson(value));
        }
    }

    void text(@Nullable String text) throws IOException {
        if (text == null) {
            json.writeNull();
        } else if (Escapes.isOrdinary(text)) {
            json.writeString(text);
        } else {
            json.writeRaw(Escapes.quote(text));
        }
    }

    void number(long number) throws IOException {
        json.writeNumber(number);
    }

    void numberOrNull(@Nullable Long number) throws IOException {
        if (number == null) {
            json.writeNull();
        } else {
            json.writeNumber(number.longValue());
        }
    }

    void raw(SerializableString fragment) throws IOException {
        json.writeRaw(fragment);
    }

    void raw(char punctuation) throws IOException {
        json.writeRaw(punctuation);
    }

    /** Hands all so far to the stream, without flushing that. */
    void flush() throws IOException {
        json.flush();
    }

    /** Writes what {@link JsonValues#toJson} gave. */
    private void plain(@Nullable Object value) throws IOException, UnknownType {
        if (value == null) {
            json.writeNull();
        } else if (value instanceof String text) {
            text(text);
        } else if (value instanceof Double number) {
            json.writeNumber(number.doubleValue());
        } else if (value instanceof Float number) {
            json.writeNumber(number.floatValue());
        } else if (value instanceof BigInteger number) {
            bigInteger(number);
        } else if (value instanceof Long
                || value instanceof Integer
                || value instanceof Short
                || value instanceof Byte) {
            json.writeNumber(((Number) value).longValue());
        } else if (value instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else if (value instanceof BigDecimal numberInDocument) {
            json.writeNumber(numberInDocument);
        } else if (value instanceof Map<?, ?> members) {
            object(members);
        } else if (value instanceof List<?> items) {
            array(items);
        } else {
            throughDatabind(value);
        }
    }

    private void bigInteger(BigInteger number) throws IOException {
        if (number.bitLength() < Long.SIZE) {
            json.writeNumber(number.longValue());
        } else {
            json.writeNumber(number);
        }
    }

    private void object(Map<?, ?> members) throws IOException, UnknownType {
        raw('{');
        boolean first = true;
        for (Map.Entry<?, ?> member : members.entrySet()) {
            if (!first) {
                raw(',');
            }
            first = false;
            text((String) member.getKey());
            raw(':');
            plain(member.getValue());
        }
        raw('}');
    }

    private void array(List<?> items) throws IOException, UnknownType {
        raw('[');
        for (int i = 0; i < items.size(); i++) {
            if (i > 0) {
                raw(',');
            }
            plain(items.get(i));
        }
        raw(']');
    }

    /** Goes in chunks, so that a big BLOB is not held once more at twice its size. */
    private void hex(byte[] bytes) throws IOException {
        raw('"');
        int from = 0;
        while (from < bytes.length) {
            int to = from + Math.min(HEX_CHUNK_BYTES, bytes.length - from);
            json.writeRaw(HexFormat.of().formatHex(bytes, from, to));
            from = to;
        }
        raw('"');
    }

    private void throughDatabind(Object value) throws IOException, UnknownType {
        String document;
        try {
            document = Databind.MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UnknownType(value.getClass(), e);
        }
        json.writeRaw(Escapes.forOneLine(document));
    }
}
