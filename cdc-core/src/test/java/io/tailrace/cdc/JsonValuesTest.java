package io.tailrace.cdc;

import static io.tailrace.cdc.Shop.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonValuesTest {
    static Stream<Arguments> conversions() {
        BigInteger unsigned = new BigInteger("18446744073709551615");
        return Stream.of(
                arguments(null, null),
                arguments(true, true),
                arguments(Long.MIN_VALUE, Long.MIN_VALUE),
                arguments(unsigned, unsigned),
                arguments(0.1f, 0.1f),
                arguments(0.1, 0.1),
                arguments(new BigDecimal("19.90"), "19.90"),
                arguments(new BigDecimal("0E-10"), "0.0000000000"),
                arguments(new BigDecimal("-1E+3"), "-1000"),
                arguments(new UUID(0, 255), "00000000-0000-0000-0000-0000000000ff"),
                arguments(LocalDate.of(2024, 2, 29), "2024-02-29"),
                arguments(LocalDate.of(1, 1, 1), "0001-01-01"),
                arguments(LocalDateTime.of(2024, 2, 29, 10, 0), "2024-02-29T10:00:00"),
                arguments(LocalDateTime.of(2024, 2, 29, 10, 0, 0, 500_000_000), "2024-02-29T10:00:00.500000"),
                arguments(Instant.parse("2024-02-29T10:00:00Z"), "2024-02-29T10:00:00+00:00"),
                arguments(Instant.ofEpochSecond(-1, 1_000), "1969-12-31T23:59:59.000001+00:00"),
                arguments(new InvalidDate(ColumnType.DATE, 0, 0, 0, LocalTime.MIDNIGHT), "0000-00-00"),
                arguments(new InvalidDate(ColumnType.DATETIME, 2019, 2, 31, LocalTime.NOON), "2019-02-31T12:00:00"),
                arguments(
                        new InvalidDate(ColumnType.TIMESTAMP, 0, 0, 0, LocalTime.MIDNIGHT),
                        "0000-00-00T00:00:00+00:00"),
                arguments(Duration.ZERO, "00:00:00"),
                arguments(Duration.ofHours(839).minusSeconds(1), "838:59:59"),
                arguments(Duration.ofMillis(-500), "-00:00:00.500000"),
                arguments(LocalTime.of(9, 5), "09:05:00"),
                arguments(LocalTime.MAX, "23:59:59.999999999"),
                arguments(new byte[] {0, -85, 16}, "00ab10"),
                arguments(InvalidLabel.VALUE, ""),
                arguments(new InexactText("a?", "sjis", new byte[] {97, -127}), "a?"),
                arguments(Set.of("b", "a", "B"), List.of("B", "a", "b")),
                arguments(Set.of(10L, 9L, "1"), List.of(9L, 10L, "1")),
                arguments(new float[] {0.1f, 2}, List.of(0.1f, 2f)),
                arguments(JsonText.of("null"), null),
                arguments(
                        JsonText.of("{\"a\": [1, true, \"\\u00e9\\n\"]}"), Map.of("a", List.of(1L, true, "\u00e9\n"))),
                arguments(JsonText.of("[18446744073709551615, 0.1, 2e23]"), List.of(unsigned, 0.1, 2e23)),
                arguments(JsonText.of("0.30000000000000004"), 0.30000000000000004),
                arguments(JsonText.of("0.10000000000000001"), new BigDecimal("0.10000000000000001")),
                arguments(JsonText.of("1e400"), new BigDecimal("1e400")),
                arguments(Map.of("a", List.of(Map.of("b", BigDecimal.ONE))), Map.of("a", List.of(Map.of("b", "1")))),
                arguments(Locale.JAPAN, Locale.JAPAN));
    }

    @ParameterizedTest
    @MethodSource("conversions")
    void convertsARowsValue(Object value, Object json) {
        ChangeRecord record = insert(1).toBuilder()
                .record(insert(1).record().with("value", value))
                .build();

        assertThat(((Map<?, ?>) record.toJson().get("record")).get("value")).isEqualTo(json);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{", "[1,]", "01", "1 2", "{a:1}", "\"\n\"", "\"\\x\"", "\"\\u12\"", "NaN", "1."})
    void refusesTextThatIsNotJson(String text) {
        assertThatThrownBy(() -> JsonText.of(text)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void keepsADocumentOnOneLine() {
        assertThat(JsonText.of("[1,\r\n2]").text()).isEqualTo("[1,  2]");
    }
}
