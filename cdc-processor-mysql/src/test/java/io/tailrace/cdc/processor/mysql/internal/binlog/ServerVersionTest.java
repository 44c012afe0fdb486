package io.tailrace.cdc.processor.mysql.internal.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerVersionTest {
    @ParameterizedTest
    @CsvSource({"8.0.33, 80033", "8.4.2-log, 80402", "9.6.0-commercial, 90600", "26.7.0, 260700"})
    void readsTheNumber(String version, int number) {
        assertThat(ServerVersion.requireSupported(version, "It is")).isEqualTo(number);
    }

    @ParameterizedTest
    @CsvSource({"5.7.44-log, MySQL (5.7.44-log)", "10.11.6-MariaDB-0+deb12u1, MariaDB ("})
    void refusesOthersByName(String version, String name) {
        assertThatThrownBy(() -> ServerVersion.requireSupported(version, "It is"))
                .hasMessageStartingWith("It is " + name);
    }
}
