package io.tailrace.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SettingsTest {
    private static final Option<Boolean> FLAG = Option.flag("key", "A flag.");
    private static final Option<Long> PORT = Option.number("key", "A port.", 1, 65535);
    private static final Option<Long> COUNT = Option.number("key", "A count.", 0, Long.MAX_VALUE);
    private static final Option<Duration> WAIT = Option.duration("key", "A wait.");
    private static final Option<Long> SIZE = Option.size("key", "A size.");
    private static final Option<DdlKind> KIND = Option.choice("key", "A kind.", DdlKind.class);
    private static final Option<List<String>> NAMES = Option.texts("key", "Names.");

    private static Settings given(Object value) {
        return Settings.of(Map.of("key", value), Path.of("base"));
    }

    static Stream<Arguments> good() {
        return Stream.of(
                arguments(FLAG, "TRUE", true),
                arguments(FLAG, "off", false),
                arguments(PORT, " 65535 ", 65535L),
                arguments(COUNT, "9223372036854775807", Long.MAX_VALUE),
                arguments(WAIT, "500ms", Duration.ofMillis(500)),
                arguments(WAIT, "1.5 MIN", Duration.ofSeconds(90)),
                arguments(SIZE, "64MB", 64L << 20),
                arguments(SIZE, "2 GiB", 2L << 30),
                arguments(KIND, "view", DdlKind.VIEW),
                arguments(KIND, "Drop-Table", DdlKind.DROP_TABLE),
                arguments(NAMES, "a", List.of("a")),
                arguments(NAMES, List.of("a", "b"), List.of("a", "b")));
    }

    @ParameterizedTest
    @MethodSource("good")
    void parses(Option<Object> option, Object text, Object value) {
        assertThat(given(text).get(option)).isEqualTo(value);
    }

    static Stream<Arguments> bad() {
        return Stream.of(
                arguments(FLAG, "maybe", "must be true or false, not 'maybe'"),
                arguments(FLAG, List.of("true"), "must be one value"),
                arguments(PORT, "0", "must be a whole number from 1 to 65535"),
                arguments(PORT, "1.5", "must be a whole number"),
                arguments(COUNT, "9223372036854775808", "must be a whole number"),
                arguments(WAIT, "30", "must be a duration"),
                arguments(WAIT, "-1s", "must be a duration"),
                arguments(SIZE, "999999999999GB", "is too large"),
                arguments(KIND, "table", "must be one of create_schema, "),
                arguments(NAMES, Map.of("a", "b"), "must be a list"));
    }

    @ParameterizedTest
    @MethodSource("bad")
    void saysWhatItNeeds(Option<?> option, Object text, String problem) {
        assertThatThrownBy(() -> given(text).get(option))
                .hasMessageStartingWith("'key' " + problem)
                .isInstanceOfSatisfying(
                        ConfigException.class, e -> assertThat(e.key()).isEqualTo("key"));
    }

    @Test
    void aMissingValueIsTheDefaultOrAnError() {
        Settings none = Settings.of(Map.of(), Path.of("base"));

        assertThat(none.get(PORT.orElse(3306L))).isEqualTo(3306L);
        assertThat(none.find(PORT)).isEmpty();
        assertThatThrownBy(() -> none.get(PORT.required())).hasMessage("'key' is missing. A port.");
    }

    @Test
    void aSecretIsKeptExactlyAndNeverPrinted() {
        Secret secret = given(" 007 ").get(Option.secret("key", "A password."));

        assertThat(secret.reveal()).isEqualTo(" 007 ");
        assertThat(secret.toString()).doesNotContain("007");
    }

    @Test
    void pathsStartAtTheFilesFolder() {
        assertThat(given("").resolve("a/../b").toString())
                .isEqualTo(Path.of("base", "b").toString());
    }
}
