package io.tailrace.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MaskTest {
    private static final Mask HASH = Mask.hash(Secret.of("Jefe"));

    @Test
    void hashesTheSecondExampleOfRfc4231() {
        String text = "what do ya want for nothing?";

        assertThat(HASH.apply(text)).isEqualTo("5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
        assertThat(Mask.hash(Secret.of("Jefe"), 7).apply(text)).isEqualTo("5bdcc14");
    }

    static Stream<Object[]> forms() {
        return Stream.of(new Object[][] {
            {700L, "700"},
            {700, "700"},
            {BigInteger.valueOf(700), "700"},
            {new BigDecimal("700.00"), "700"},
            {700.0, "700"},
            {-0.0, "0"},
            {new BigDecimal("-1.50"), "-1.5"},
            {0.1f, "0.100000001490116119384765625"},
            {true, "true"},
            {new byte[] {0, -1}, "00ff"},
            {new InexactText("?", "ascii", new byte[] {-128}), "80"},
            {LocalDate.of(2024, 2, 29), "2024-02-29"},
            {Instant.ofEpochSecond(1), "1970-01-01T00:00:01+00:00"},
            {Duration.ofHours(-30), "-30:00:00"},
            {Set.of("w", "r"), "[\"r\",\"w\"]"},
            {new float[] {1, 0.5f}, "[1,0.5]"},
            {JsonText.of("{\"b\": [1.0, null], \"aa\": \"\\\"é\"}"), "{\"aa\":\"\\\"é\",\"b\":[1,null]}"},
            {JsonText.of("null"), "null"}
        });
    }

    @ParameterizedTest
    @MethodSource("forms")
    void hashesTheDocumentedForm(Object value, String form) {
        assertThat(HASH.apply(value)).isEqualTo(HASH.apply(form)).isNotEqualTo(HASH.apply(form + " "));
    }

    @Test
    void aValueWithNoStableFormStopsWithoutBeingShown() {
        assertThatThrownBy(() -> HASH.apply(new StringBuilder("4711")))
                .hasMessageContaining("StringBuilder")
                .hasMessageNotContaining("4711");
    }

    @Test
    void refusesWhatCannotBeAMask() {
        assertThatThrownBy(() -> Mask.hash(Secret.of(""))).hasMessageContaining("'key' is empty");
        assertThatThrownBy(() -> Mask.hash(Secret.of("k"), 65)).hasMessageContaining("from 1 to 64");
        assertThatThrownBy(() -> Mask.constant("x".repeat(256))).hasMessageContaining("at most 255");
    }
}
