package io.tailrace.cdc.mysql.internal.table;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PrintedValuesTest {
    @ParameterizedTest
    @ValueSource(strings = {"0", "-0", "1e15", "-1.5e-7", "5e-324", "999999999999999", "0.0000000000001", "0.1"})
    void aDoubleAtAnEdgeIsWhatTheParserGives(String text) {
        assertParsed(text);
    }

    @Test
    void aDoubleOfAnyLengthIsWhatTheParserGives() {
        Random random = new Random(1);
        for (int i = 0; i < 100_000; i++) {
            assertParsed(BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(20))
                    .toPlainString());
        }
    }

    private static void assertParsed(String text) {
        double read = PrintedValues.approximate(("77" + text + "77").getBytes(US_ASCII), 2, text.length());

        assertThat(Double.doubleToLongBits(read)).as(text).isEqualTo(Double.doubleToLongBits(Double.parseDouble(text)));
    }
}
