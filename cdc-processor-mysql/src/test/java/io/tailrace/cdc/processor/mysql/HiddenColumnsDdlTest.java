package io.tailrace.cdc.processor.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.cdc.ChangeRecord;
import io.tailrace.cdc.DdlEvent;
import io.tailrace.cdc.Filter;
import io.tailrace.cdc.Filters;
import io.tailrace.cdc.Mask;
import io.tailrace.cdc.Secret;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server must take a definition with hidden columns, as it was typed and as SHOW CREATE TABLE gives it. */
class HiddenColumnsDdlTest {
    private static final List<String> HIDDEN = List.of("EMAIL", "pin", "bio", "place", "boss", "loud");
    private static final String USERS = """
            CREATE TABLE users (
              Email VARCHAR(100) NOT NULL DEFAULT 'secret@example' UNIQUE COMMENT 'secret', -- secret
              id INT PRIMARY KEY,
              pin INT DEFAULT 4711 /*!80023 INVISIBLE */ CHECK (pin <> 4712) /*!80016 NOT ENFORCED */,
              n INT AUTO_INCREMENT,
              bio TEXT /*!99999 DEFAULT 'secret' */,
              place POINT NOT NULL SRID 0,
              loud VARCHAR(100) AS (CONCAT(email, 'secret')),
              boss INT, friend INT,
              KEY (n, pin), KEY by_friend (friend), KEY lowered ((LOWER(email))), FULLTEXT (bio), SPATIAL KEY (place),
              CONSTRAINT pair UNIQUE (friend, bio(200) DESC),
              FOREIGN KEY (boss) REFERENCES users (id), FOREIGN KEY (friend) REFERENCES users (id),
              CHECK (email <> 'secret'), CHECK (id > 0))""";

    private final FilteredReplay databases = new FilteredReplay();
    private final List<String> tables = List.of(databases.source + ".users");

    /** Returns the copy's definition, in one line and without quotes, after it took the rows that came through. */
    private String copied(Filter filter, boolean shown) {
        String create = USERS;
        if (shown) {
            databases.onSource("SET sql_log_bin = 0", USERS);
            create = databases.definition(databases.source, "users");
            databases.onSource("SET sql_log_bin = 0", "DROP TABLE users");
        }
        databases.onSource(
                create,
                "ALTER TABLE users DROP FOREIGN KEY users_ibfk_2, DROP CHECK users_chk_3, ADD late DATE AFTER email",
                "INSERT INTO users (id, email, bio, place, friend) VALUES (1, 'secret1', 'secret1', POINT(1, 1), 1), (2, 'secret2', 'secret2', POINT(2, 2), 1)");
        List<Object> events =
                databases.replay(filter, Filters.rename(Map.of(databases.source, databases.copy), Map.of()));

        DdlEvent created = (DdlEvent) events.get(0);
        assertThat(created.statement().replace(databases.copy, "")).doesNotContain("secret", "4711", "4712");
        assertThat(created.raw()).isNull();
        for (ChangeRecord record : Follower.only(ChangeRecord.class, events)) {
            assertThat(record.record().toString()).doesNotContain("secret", "=4711");
            databases.server.execute(
                    "SET sql_log_bin = 0",
                    record.record().entrySet().stream()
                            .map(column -> column.getKey() + " = "
                                    + (column.getValue() == null ? "NULL" : "'" + column.getValue() + "'"))
                            .collect(Collectors.joining(", ", "INSERT INTO " + databases.copy + ".users SET ", "")));
        }
        assertThat(databases.query("TABLE " + databases.copy + ".users")).hasSize(2);
        return databases
                .definition(databases.copy, "users")
                .replace("`", "")
                .replaceAll(" COLLATE \\w+", "")
                .replaceAll("\\s+", " ");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void droppedColumnsTakeTheirIndexesAlong(boolean shown) {
        assertThat(copied(Filters.dropColumns(tables, HIDDEN), shown))
                .contains("KEY by_friend (friend)", "KEY n (n)", "late date", "users_chk_2 CHECK ((1 = 1))")
                .doesNotContain("Email", "pin", "bio", "place", "boss", "loud", "FOREIGN", "id > 0");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWholeHashKeepsUniqueIndexes(boolean shown) {
        Mask hash = Mask.hash(Secret.of("k"));

        assertThat(copied(Filters.mask(tables, HIDDEN, hash), shown))
                .contains(
                        "Email varchar(64) CHARACTER SET ascii NOT NULL DEFAULT '" + hash.apply("secret@example") + "'",
                        "DEFAULT '" + hash.apply(4711L) + "' /*!80023 INVISIBLE */",
                        "UNIQUE KEY Email (Email)",
                        "UNIQUE KEY pair (friend,bio DESC)")
                .doesNotContain("FULLTEXT", "SPATIAL", "lowered", "GENERATED", "FOREIGN");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aConstantOrACutHashMakesThemPlain(boolean shown) {
        Mask mask = shown ? Mask.hash(Secret.of("k"), 1) : Mask.constant("é");

        assertThat(copied(Filters.mask(tables, HIDDEN, mask), shown))
                .contains(
                        "Email varchar(1) ",
                        "DEFAULT '" + mask.apply(4711L) + "'",
                        "KEY Email (Email)",
                        "KEY pair (friend,bio DESC)")
                .doesNotContain("UNIQUE");
    }
}
