package io.tailrace.cdc.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineFileMistakesTest {
    /** What a test adds starts on line 5, inside the source if it is indented. */
    private static final String START = """
            service: shop
            targets: [{type: jsonl, send_data: true}]
            source:
              type: mysql
            """;

    private final InProcessCdc cdc = new InProcessCdc();

    @TempDir
    Path folder;

    @Test
    void reportsAllInOneGoInLineOrder() throws IOException {
        InProcessCdc.Result result = cdc.run(folder, """
                servce: shop
                batch_size: 0MB
                source:
                  type: mysql
                  pasword: hunter2
                  user: ${WHO}
                  count: many
                filters:
                  - type: transaction-info
                targets:
                  - {type: jsnol, send_data: maybe}
                  - {type: jsonl}
                  - {type: jsonl}
                  - {typ: jsonl}
                """);
        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err())
                .containsExactly(
                        "p.yaml:1: Unknown key 'servce'. Did you mean 'service'?",
                        "p.yaml:2: 'batch_size' must be above zero.",
                        "p.yaml:5: Unknown key 'pasword'. Did you mean 'password'?",
                        "p.yaml:6: The environment variable WHO is not set. Export it, or write ${WHO:-default}.",
                        "p.yaml:7: 'count' must be a whole number from 0 up, not 'many'.",
                        "p.yaml:9: Unknown filter type 'transaction-info'. Did you mean 'transaction_info'?",
                        "p.yaml:11: Unknown target type 'jsnol'. Did you mean 'jsonl'?",
                        "p.yaml:11: 'send_data' must be true or false, not 'maybe'.",
                        "p.yaml:13: The target on line 12 is named 'jsonl' too. Give each its own 'name'.",
                        "p.yaml:14: This target has no 'type'. Write 'typ' as 'type'.");
        assertThat(folder.resolve(".cdc")).doesNotExist();
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments("send_data: true", 5, "It goes in an entry of 'targets'"),
                arguments("  state_dir: x", 5, "It goes at the top level"),
                arguments("  color: red", 5, "Use one of: "),
                arguments("  user: a\n  user: b", 6, "already set on line 5"),
                arguments("---\nservice: other", 6, "second YAML document"),
                arguments("\tuser: a", 5, "Use spaces"),
                arguments("  tables: *.*", 5, "needs quotes, as in \"*.*\""),
                arguments("  tables: [*.orders]", 5, "needs quotes, as in \"*.*\""),
                arguments("retry: {max_retries: ${N}}", 5, "needs quotes, as in \"${NAME}\""),
                arguments("  tables: [${T}]", 5, "needs quotes, as in \"${NAME}\""),
                arguments("  tables: []", 5, "'tables' is empty"),
                arguments("  tables:", 5, "'tables' has no value"),
                arguments("  tables: a.b, c.d", 5, "Give each glob on its own"),
                arguments("  tables: [orders]", 5, "must name a schema and a table"),
                arguments("filters: [{type: tables, tables: []}]", 5, "'tables' is empty"),
                arguments("filters: [{type: tables}]", 5, "or 'exclude_tables'"),
                arguments("filters: [{type: event_types, events_to_stream: [INSRT]}]", 5, "Did you mean 'INSERT'?"),
                arguments("filters: [{type: event_types, events_to_stream: []}]", 5, "is empty"),
                arguments(
                        "filters:\n  - {type: rename, schemas: {a: b}}\n  - {type: drop_columns, tables: a.*, columns: c}",
                        7,
                        "Put it before the 'rename'"),
                arguments("filters: [{type: rename}]", 5, "or 'schemas'"),
                arguments("filters: [{type: rename, tables: [a.b]}]", 5, "'old: new' pairs"),
                arguments("filters:\n  - type: rename\n    schemas: {a: c, b: c}", 7, "two schemas the name 'c'"),
                arguments("filters: [{type: drop_columns, tables: a.b}]", 5, "'columns' is missing"),
                arguments("filters: [{type: drop_columns, tables: a.b, columns: 'x, y'}]", 5, "one whole name"),
                arguments("filters: [{type: mask, tables: a.b, columns: c}]", 5, "or else a 'constant'"),
                arguments("filters: [{type: mask, tables: a.b, columns: c, key: ''}]", 5, "'key' is empty"),
                arguments("filters: [{type: mask, tables: a.b, columns: c, constant: x, length: 3}]", 5, "Remove one"),
                arguments("filters: [{type: event_types}]", 5, "'events_to_stream' is missing"),
                arguments("filters:\n  type: transaction_info", 5, "must be a list"),
                arguments("filters:\n  - transaction_info", 6, "'key: value'"),
                arguments("  user: a\n  uri: nowhere", 6, "'uri' names no server"),
                arguments("  user: ${A:-${B}", 5, "A variable is written"),
                arguments("  user: 'a\n\n", 5, "never closes"),
                arguments("  user: a\n    uri: b", 6, "A colon is out of place"),
                arguments("  user: a" + (char) 1, 5, "control character"),
                arguments("  user:\u00a0a\n  uri: b", 5, "no-break"),
                arguments("```", 5, "Markdown code fence"),
                arguments("  tables: [“shop.*”]", 5, "Curly quotes"),
                arguments("  <<: text", 5, "alias of a section"),
                arguments("state_dir: \"C:\\data\"", 5, "Use single quotes"),
                arguments("state_dir: ~/state", 5, "${HOME}"),
                arguments("stop_timeout: 30", 5, "a duration such as"),
                arguments("retry: {first_delay: 5s, max_delay: 1s}", 5, "shorter than 'first_delay'"),
                arguments("checkpoints: \"a\\nerror: forged\"", 5, "'a\\nerror: forged'"),
                arguments("retry: " + "[".repeat(500_000), 5, "nested over 30 deep"),
                arguments("retry: &loop [*loop]", 5, "nested over 30 deep"));
    }

    @ParameterizedTest(name = "{index}: {2}")
    @MethodSource("mistakes")
    void namesTheLineAndTheFix(String added, int line, String advice) throws IOException {
        InProcessCdc.Result result = cdc.run(folder, START + added + "\n");
        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err())
                .singleElement()
                .asString()
                .startsWith("p.yaml:" + line + ": ")
                .contains(advice);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "  passwrd: hunter2",
                "password: hunter2",
                "  password: *hunter2",
                "  password: !hunter2",
                "  password: !x!hunter2",
                "  password: &hunter2",
                "  password: @hunter2",
                "  password: |hunter2",
                "  password: [hunter2]",
                "  password: {hunter2}",
                "  password: {hunter2, hunter2}",
                "  password: 'hunter2",
                "  password: \"\\Uhunter22\"",
                "  password: \"\\UFFFFFFFFhunter2\"",
                "  password: hunter2: x",
                "  password: ${hunter2",
                "  password:hunter2",
                "  password=hunter2",
                "  password: #hunter2",
                "  user: a\n    password:hunter2",
                "  password: hunter2\n  password: hunter2",
                "  password: hunter2\n\tuser: a",
                "  count: ${SECRET}",
                "  count: ${SECRET:-hunter2}",
                "  uri: mysql://cdc:hunter2@nowhere",
                "  uri: mysql://cdc:1/a@b hunter2@nowhere",
                "  uri: mysql://cdc:a hunter2@nowhere",
                "  uri: mysql://nowhere?password=hunter2",
                "retry: {password:hunter2}",
                "retry: {password: a,hunter2}",
                "retry: {password hunter2}"
            })
    void neverPrintsASecret(String added) throws IOException {
        cdc.environment.put("SECRET", "hunter2");
        InProcessCdc.Result result = cdc.run(folder, START + added + "\n", "--stacktrace");
        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(String.join("\n", result.err())).startsWith("p.yaml:").doesNotContain("hunter");
    }

    @Test
    void namesWhatAnAlmostEmptyFileLacks() throws IOException {
        assertThat(cdc.run(folder, "# nothing\n").err())
                .singleElement()
                .asString()
                .contains("The file is empty");
        assertThat(String.join("\n", cdc.run(folder, "targets: []\n").err()))
                .contains("'service' is missing", "'source' is missing", "'targets' is empty");
    }

    @Test
    void namesTheLineThatIsNotUtf8() throws IOException {
        assertThat(cdc.run(
                                folder,
                                (START + "  user: café\n").replace("\n", "\r\n").getBytes(ISO_8859_1))
                        .err())
                .containsExactly("p.yaml:5: This line is not valid UTF-8. Save the file as UTF-8.");
    }

    @Test
    void stopsListingAfterAHundredMistakes() throws IOException {
        assertThat(cdc.run(folder, START + "service: again\n".repeat(500)).err())
                .hasSize(101)
                .last()
                .asString()
                .contains("Stopped after 100");
    }

    @Test
    void refusesAHugeFile() throws IOException {
        assertThat(cdc.run(folder, START + "#".repeat(1 << 20)).err())
                .singleElement()
                .asString()
                .contains("over 1 MB");
    }

    @Test
    void refusesAliasesThatMultiply() throws IOException {
        StringBuilder yaml = new StringBuilder("a0: &a0 [x, x]\n");
        for (int level = 1; level < 20; level++) {
            yaml.append("a" + level + ": &a" + level + " [" + ("*a" + (level - 1) + ", ").repeat(9) + "]\n");
        }
        assertThat(cdc.run(folder, yaml.toString()).err())
                .singleElement()
                .asString()
                .contains("too many values");
    }

    @Test
    void refusesAVariableThatTheLocaleGarbled() throws IOException {
        cdc.environment.put("PW", "caf" + (char) 0xFFFD);
        assertThat(cdc.run(folder, START + "  password: ${PW}\n").err())
                .singleElement()
                .asString()
                .contains("PW", "LC_ALL=C.UTF-8");
    }
}
