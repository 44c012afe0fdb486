package io.tailrace.cdc.mysql.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.cdc.Column;
import io.tailrace.cdc.ColumnType;
import io.tailrace.cdc.InexactText;
import io.tailrace.cdc.InvalidDate;
import io.tailrace.cdc.RetryableException;
import io.tailrace.cdc.Row;
import io.tailrace.cdc.TableName;
import io.tailrace.cdc.mysql.internal.connection.TextRows;
import io.tailrace.cdc.testkit.MySqlServer;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The processor's tests compare definitions and values with the binlog's; these are about finding the rows. */
class TableReaderTest {
    private static final int ROWS = 400;
    private static final String ALLOW_PREPARED = "SET GLOBAL max_prepared_stmt_count = ";
    private static final String WORD =
            "CONCAT(ELT(1 + n % 9, 'a', 'A', 'ß', 'ss', 'é', 'ch', '''', 'a\\t', ''), ELT(1 + n % 4, '', ' ', '\\\\', 'h'), n % 7)";

    private final MySqlServer server = MySqlServer.shared();
    private final String database = server.createDatabase("reader");
    private Connection connection;
    private TableReader reader;

    @BeforeEach
    void connect() throws SQLException {
        connection = DriverManager.getConnection(
                "jdbc:" + server.uri() + "/", server.captureUser(), server.capturePassword());
        reader = new TableReader(connection);
    }

    @AfterEach
    void disconnect() throws SQLException {
        server.execute(ALLOW_PREPARED + "DEFAULT");
        connection.close();
    }

    /** The type of {@code k}, its value for row {@code n}, the key, and whether the server can read it as a range. */
    static Stream<Arguments> keys() {
        String pair = "PRIMARY KEY (k, n)";
        String members = IntStream.range(0, 64).mapToObj(i -> "'m" + i + "'").collect(Collectors.joining(","));
        List<Arguments> keys = new ArrayList<>(List.of(
                Arguments.of("BIGINT", "(n - 200) * 45000000000000001", "PRIMARY KEY (k)", true),
                Arguments.of("BIGINT UNSIGNED", "18446744073709551615 - n", "PRIMARY KEY (k DESC)", true),
                Arguments.of("INT(8) ZEROFILL", "n % 3", "PRIMARY KEY (k DESC, n)", true),
                Arguments.of("INT", "n % 2", "PRIMARY KEY (k, n DESC)", true),
                Arguments.of("INT", "n % 2", "UNIQUE (n, k), UNIQUE (k, n)", true),
                Arguments.of("INT", "n", "g INT AS (-k) STORED, PRIMARY KEY (g)", true),
                Arguments.of("DECIMAL(65,30)", "(n - 200) * 0.000000000000000000000000000001 + 7", pair, true),
                Arguments.of("FLOAT", "(n % 50 - 25) / 7e0 * POW(10, n % 5 * 15 - 30)", pair, true),
                Arguments.of("FLOAT(7,3)", "n % 50 / 7", pair, true),
                Arguments.of("DOUBLE", "(n % 50 - 25) / 7e0 * POW(10, n % 5 * 150 - 300)", pair, true),
                Arguments.of("BIT(9)", "n % 90 * 5", pair, true),
                Arguments.of("BIT(64)", "n % 64 << 58", pair, true),
                Arguments.of("YEAR", "IF(n % 3, 1901 + n % 250, 0)", pair, true),
                Arguments.of("DATE", "CONCAT(n % 2 * 2019, '-0', n % 3, '-', n % 32)", pair, true),
                Arguments.of("DATETIME(3)", "IF(n % 3, CONCAT('2019-02-', n % 32, ' 1:2:3.', n % 5), 0)", pair, true),
                Arguments.of("TIMESTAMP(6)", "IF(n % 3, FROM_UNIXTIME(n % 50 * 1800.25 + 1), 0)", pair, true),
                Arguments.of("TIME(2)", "SEC_TO_TIME((n % 41 - 20) * IF(n % 2, 0.25, 150000))", pair, true),
                Arguments.of("ENUM('z', '2', '', '1')", "n % 5", pair, true),
                Arguments.of("ENUM('z', 'a')", "n % 3", "PRIMARY KEY (k DESC, n)", true),
                Arguments.of("ENUM('z', 'a')", "n % 3", "PRIMARY KEY (n, k)", true),
                Arguments.of("ENUM('😁', '😀', '?') COLLATE utf8mb4_bin", "n % 4", pair, true),
                Arguments.of("ENUM('yes', 'why?') COLLATE utf8mb4_unicode_ci", "n % 3", pair, true),
                Arguments.of("ENUM('a', 'b') COLLATE cp1250_czech_cs", "n % 3", pair, true),
                Arguments.of("SET('yes', 'why?') COLLATE latin1_german2_ci", "n % 4", pair, true),
                Arguments.of("ENUM(X'FF', X'FE', 'a') CHARSET binary", "n % 4", pair, true),
                Arguments.of("SET('z', '', 'a')", "n % 8", pair, true),
                Arguments.of("SET('😁', '😀', 'a') COLLATE utf16_bin", "n % 8", pair, true),
                Arguments.of("SET(" + members + ")", "n % 64 << 58", pair, false),
                Arguments.of("BINARY(3)", "CHAR(n % 40 * 8)", pair, true),
                Arguments.of("VARBINARY(20)", WORD, pair, true),
                Arguments.of("VARCHAR(9) CHARSET cp1250", "CHAR(120 + n % 40)", pair, true),
                Arguments.of("VARCHAR(9) COLLATE cp1250_croatian_ci", "CHAR(120 + n % 40)", pair, true),
                Arguments.of("VARCHAR(9) CHARSET ascii", "CHAR(120 + n % 40)", pair, true),
                Arguments.of("BLOB", "CONCAT(SHA2(n, 256), n)", "PRIMARY KEY (k(8))", true),
                Arguments.of("TEXT COLLATE utf8mb4_general_ci", "CONCAT(SHA2(n, 256), n)", "PRIMARY KEY (k(8))", true),
                Arguments.of("TEXT COLLATE utf8mb4_0900_ai_ci", "SHA2(n, 256)", "PRIMARY KEY (k(2), n)", true),
                Arguments.of("BLOB", WORD, "PRIMARY KEY (k(2) DESC, n)", false),
                Arguments.of(
                        "VARCHAR(20)",
                        WORD,
                        "PRIMARY KEY (k(2), n)) PARTITION BY HASH (n) (PARTITION a, PARTITION b",
                        false),
                Arguments.of("INT", "n % 7", pair + ") PARTITION BY HASH (n) (PARTITION a, PARTITION b", true)));
        for (String collation : List.of(
                "utf8mb4_0900_ai_ci",
                "utf8mb4_cs_0900_as_cs",
                "utf8mb4_bin",
                "utf16_unicode_ci",
                "latin1_german2_ci",
                "sjis_japanese_ci")) {
            for (String type : List.of("CHAR(20) COLLATE ", "VARCHAR(20) COLLATE ")) {
                keys.add(Arguments.of(type + collation, WORD, pair, true));
                keys.add(Arguments.of(type + collation, WORD, "PRIMARY KEY (k(2), n)", false));
            }
        }
        return keys.stream();
    }

    @ParameterizedTest
    @MethodSource("keys")
    void chunksAndKeysFindEachRowOnce(String type, String value, String key, boolean ranged) throws SQLException {
        TableDefinition table = create("k " + type + " NOT NULL, n INT NOT NULL, v INT, " + key, value + ", n", "k, n");
        List<Row> all = scan(table);

        assertThatEachIsFoundOnce(table, all, ranged);
        server.execute(ALLOW_PREPARED + 0);
        assertThatEachIsFoundOnce(table, all, ranged);
    }

    private void assertThatEachIsFoundOnce(TableDefinition table, List<Row> all, boolean ranged) throws SQLException {
        long readsBefore = indexReads();
        List<Row> paged = new ArrayList<>();
        String cursor = null;
        Chunk chunk;
        do {
            chunk = reader.chunk(table, cursor, 7, Long.MAX_VALUE, paged.size() % 2 == 0);
            cursor = chunk.cursor();
            List<Row> rows = chunk.rows().decode();
            assertThat(rows).hasSizeLessThanOrEqualTo(7);
            assertThat(cursor).matches("[\\w.-]+");
            paged.addAll(rows);
        } while (!chunk.last() && paged.size() <= ROWS);

        assertThat(paged).hasSize(ROWS);
        assertThat(new HashSet<>(paged)).isEqualTo(new HashSet<>(all));
        if (ranged) {
            assertThat(indexReads() - readsBefore).isLessThan(3 * ROWS);
        }
        assertThat(new HashSet<>(reader.withKeys(table, all.subList(0, 250), true)))
                .isEqualTo(new HashSet<>(all.subList(0, 250)));
    }

    /** Each length that a packed time can have, and each integer's ends. */
    static Stream<Arguments> values() {
        return Stream.of(
                Arguments.of("TINYINT", "-128", -128L),
                Arguments.of("TINYINT UNSIGNED", "255", 255L),
                Arguments.of("SMALLINT", "-32768", -32_768L),
                Arguments.of("MEDIUMINT", "-8388608", -8_388_608L),
                Arguments.of("MEDIUMINT UNSIGNED", "16777215", 16_777_215L),
                Arguments.of("INT UNSIGNED", "4294967295", 4_294_967_295L),
                Arguments.of("BIGINT", "-9223372036854775808", Long.MIN_VALUE),
                Arguments.of("BIGINT UNSIGNED", "~0", new BigInteger("18446744073709551615")),
                Arguments.of("YEAR", "2155", 2155L),
                Arguments.of("FLOAT", "0.1", 0.1f),
                Arguments.of("DOUBLE", "-4.9e-324", -Double.MIN_VALUE),
                Arguments.of("DATE", "'9999-12-31'", LocalDate.of(9999, 12, 31)),
                Arguments.of("DATETIME", "0", new InvalidDate(ColumnType.DATETIME, 0, 0, 0, LocalTime.MIDNIGHT)),
                Arguments.of(
                        "DATETIME",
                        "'0000-00-00 00:00:01'",
                        new InvalidDate(ColumnType.DATETIME, 0, 0, 0, LocalTime.of(0, 0, 1))),
                Arguments.of("DATETIME(6)", "'2024-02-29'", LocalDateTime.parse("2024-02-29T00:00")),
                Arguments.of("DATETIME(6)", "'2024-02-29 23:59:58'", LocalDateTime.parse("2024-02-29T23:59:58")),
                Arguments.of(
                        "DATETIME(6)", "'2024-02-29 0:0:0.000001'", LocalDateTime.parse("2024-02-29T00:00:00.000001")),
                Arguments.of("TIMESTAMP(3)", "FROM_UNIXTIME(1.5)", Instant.ofEpochMilli(1500)),
                Arguments.of("TIME", "0", Duration.ZERO),
                Arguments.of("TIME", "'-838:59:59'", Duration.parse("-PT838H59M59S")),
                Arguments.of("TIME(6)", "'-0:0:0.000001'", Duration.ofNanos(-1000)));
    }

    @ParameterizedTest
    @MethodSource("values")
    void aValueIsTheSamePackedAndPrinted(String type, String literal, Object value) throws SQLException {
        TableDefinition table = create("v " + type, literal, "v");

        assertThat(scan(table).get(0).get("v")).isEqualTo(value);
        server.execute(ALLOW_PREPARED + 0);
        assertThat(scan(table).get(0).get("v")).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource({"VARCHAR(9), DEFAULT", "VARCHAR(9), 0", "DOUBLE, DEFAULT", "FLOAT, DEFAULT", "'DECIMAL(9,2)', 0"})
    void aColumnThatGotAnotherTypeIsNotReadAsTheOld(String type, String prepared) throws SQLException {
        TableDefinition table = create("n INT PRIMARY KEY, v INT", "n, n", "n, v");
        server.execute("ALTER TABLE " + database + ".t MODIFY v " + type, ALLOW_PREPARED + prepared);

        assertThatThrownBy(() -> reader.chunk(table, null, 10, Long.MAX_VALUE, false))
                .isInstanceOf(RetryableException.class)
                .hasMessage("The type of " + database + ".t.v changed while the table was read. Try again.");
        assertThat(scan(definition("t"))).hasSize(ROWS);
    }

    @Test
    void aChunkEndsAtItsBytesWhenRowsTurnBig() throws SQLException {
        TableDefinition table =
                create("n INT PRIMARY KEY, v LONGBLOB", "n, REPEAT('x', IF(n > 390, 1000000, 1))", "n, v");

        List<Integer> sizes = new ArrayList<>();
        Chunk chunk = null;
        do {
            chunk = reader.chunk(table, chunk == null ? null : chunk.cursor(), 10_000, 500_000, false);
            sizes.add(chunk.rows().size());
        } while (!chunk.last());

        assertThat(sizes).containsExactly(391, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0);
    }

    @Test
    void decodedRowsKeepTheirCountAndNotTheirBytes() throws SQLException {
        SentRows rows = reader.chunk(create("n INT PRIMARY KEY", "n", "n"), null, 3, Long.MAX_VALUE, false)
                .rows();

        assertThat(rows.decode()).hasSize(3);
        assertThat(rows.size()).isEqualTo(3);
        assertThatThrownBy(rows::decode).hasMessageContaining("decoded before");
    }

    @Test
    void aCursorOfAnotherKeyOrWithSqlInItIsRefused() throws SQLException {
        TableDefinition table = create("n INT PRIMARY KEY", "n", "n");
        String cursor = reader.chunk(table, null, 1, 1, false).cursor();
        String forged = cursor.substring(0, cursor.indexOf('.') + 1)
                + Base64.getUrlEncoder().encodeToString("0 OR 1".getBytes(UTF_8));

        assertThat(definition("t").accepts(cursor)).isTrue();
        assertThat(List.of(forged, "", cursor + ".MQ", cursor + "'")).noneMatch(table::accepts);
        assertThatThrownBy(() -> reader.chunk(table, forged, 1, 1, false)).isInstanceOf(IllegalArgumentException.class);
        server.execute("ALTER TABLE " + database + ".t DROP PRIMARY KEY, ADD PRIMARY KEY (n DESC)");
        assertThat(definition("t").accepts(cursor)).isFalse();
    }

    @Test
    void labelsThatTheServerCannotDescribeAreReadAsStored() throws SQLException {
        TableDefinition table = create(
                "e ENUM('😀', '😁') COLLATE utf8mb4_bin, s SET('😀', '', 'a', '😁') COLLATE utf32_bin, b ENUM(X'FF', X'FE') CHARSET binary",
                "2, 11, 2",
                "e, s, b");

        assertThat(scan(table).get(0).values())
                .containsExactly("😁", Set.of("😀", "", "😁"), new InexactText("fe", "binary", new byte[] {-2}));
    }

    @Test
    void onlyATableOfExactlyThatNameHasADefinition() throws SQLException {
        server.execute(
                "USE " + database,
                "CREATE TABLE `it's ``x` (a INT, b INT AS (a), c INT DEFAULT (1))",
                "CREATE VIEW v AS SELECT 1");

        assertThat(definition("it's `x").schema().columns()).map(Column::name).containsExactly("a", "b", "c");
        assertThat(definition("IT'S `X")).isNull();
        assertThat(definition("v")).isNull();
        assertThat(TableDefinition.read(connection, new TableName("nowhere", "t")))
                .isNull();
    }

    private TableDefinition create(String definition, String values, String columns) throws SQLException {
        server.execute(
                "USE " + database,
                "SET sql_mode = 'ALLOW_INVALID_DATES'",
                "CREATE TABLE t (" + definition + ")",
                "INSERT INTO t (" + columns
                        + ") WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < " + ROWS
                        + ") SELECT " + values + " FROM r");
        return definition("t");
    }

    private TableDefinition definition(String table) throws SQLException {
        return TableDefinition.read(connection, new TableName(database, table));
    }

    private List<Row> scan(TableDefinition table) throws SQLException {
        try (RowStream stream = reader.scan(table)) {
            return stream.next(Integer.MAX_VALUE, Long.MAX_VALUE);
        }
    }

    private long indexReads() throws SQLException {
        return TextRows.byLabel(connection, "SHOW SESSION STATUS LIKE 'Handler_read%'").stream()
                .mapToLong(row -> Long.parseLong(row.get("value")))
                .sum();
    }
}
