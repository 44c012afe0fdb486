package io.tailrace.cdc.mysql.internal.sql;

import static io.tailrace.cdc.mysql.internal.sql.Examples.ANSI_QUOTES;
import static io.tailrace.cdc.mysql.internal.sql.Examples.MYSQL_8_0;
import static io.tailrace.cdc.mysql.internal.sql.Examples.MYSQL_8_4;
import static io.tailrace.cdc.mysql.internal.sql.Examples.NO_BACKSLASH_ESCAPES;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlLexerTest {
    static Stream<Arguments> splitsText() {
        return Examples.rows("""
                `a``b` `c\\` données 表       | IDENTIFIER:a`b IDENTIFIER:c\\ WORD:données WORD:表
                'it''s' "a""b" 'a\\'b' N'x'   | STRING:it's STRING:a"b STRING:a'b STRING:x
                '/* a */' `-- b`              | STRING:/* a */ IDENTIFIER:-- b
                1st$table 1e 0x 0xg 0X1 0b2   | WORD:1st$table WORD:1e WORD:0x WORD:0xg WORD:0X1 WORD:0b2
                1 1.5 .5 1. 1e2 1.5E-3        | NUMBER:1 NUMBER:1.5 NUMBER:.5 NUMBER:1. NUMBER:1e2 NUMBER:1.5E-3
                1e2x 1e+                      | NUMBER:1e2 WORD:x WORD:1e SYMBOL:+
                db.1e2                        | IDENTIFIER:db SYMBOL:. IDENTIFIER:1e2
                1a.0x1                        | IDENTIFIER:1a SYMBOL:. IDENTIFIER:0x1
                select.from                   | IDENTIFIER:select SYMBOL:. IDENTIFIER:from
                `a`.table                     | IDENTIFIER:a SYMBOL:. IDENTIFIER:table
                a . b                         | WORD:a SYMBOL:. WORD:b
                x'4A' 0x4a b'01' 0b01 X''     | HEX:4A HEX:4a BITS:01 BITS:01 HEX:
                _latin1'a' _BINARY 0x1 _t 'b' | INTRODUCER:latin1 STRING:a INTRODUCER:BINARY HEX:1 WORD:_t STRING:b
                u@10.0.0.1 @'a b' @@session.x | WORD:u AT_NAME:10.0.0.1 AT_NAME:a b AT_NAME:session.x
                $$it's$$ $q$a$$b$q$           | STRING:it's STRING:a$$b
                $a a$$b d.$x$                 | WORD:$a WORD:a$$b IDENTIFIER:d SYMBOL:. IDENTIFIER:$x$
                1--1 -- rest                  | NUMBER:1 SYMBOL:- SYMBOL:- NUMBER:1
                a/* ' /* */b/**/c/*/ d */     | WORD:a WORD:b WORD:c
                a /*+ BKA(t) */ b */          | WORD:a WORD:b SYMBOL:* SYMBOL:/
                /*! a */ /*!80402 b*/ /*!80403 c */ | WORD:a WORD:b
                /*!80000 a /* n */ '*/' */ b  | WORD:a STRING:*/ WORD:b
                /*!99999 a /* n */ b */ c     | WORD:c
                /*!080000 a */ /*!100000 b */ | WORD:a
                /*!800001v*/ /*!123v*/        | WORD:1v WORD:123v
                a 'open                       | WORD:a STRING:open
                a 'open\\                     | WORD:a STRING:open\\
                a `open                       | WORD:a IDENTIFIER:open
                a $$open                      | WORD:a STRING:open
                a /* open                     | WORD:a
                a /*!99999 /* open            | WORD:a
                a --                          | WORD:a
                """);
    }

    @ParameterizedTest
    @MethodSource
    void splitsText(String sql, String tokens) {
        assertThat(describe(sql, MYSQL_8_4)).isEqualTo(tokens);
    }

    @Test
    void lineCommentsEndAtANewline() {
        assertThat(describe("a # '\nb -- '\r\nc --\nd", MYSQL_8_4)).isEqualTo("WORD:a WORD:b WORD:c WORD:d");
    }

    @Test
    void resolvesEscapes() {
        assertThat(describe("'\\0\\b\\n\\r\\t\\Z\\\\\\%\\_\\q'", MYSQL_8_4))
                .isEqualTo("STRING:\0\b\n\r\t\032\\\\%\\_q");
    }

    @Test
    void followsTheSqlMode() {
        assertThat(describe("\"a\"\"b\\\" 'c\\''", ANSI_QUOTES)).isEqualTo("IDENTIFIER:a\"b\\ STRING:c'");
        assertThat(describe("'a\\' \"b\\n\"", NO_BACKSLASH_ESCAPES)).isEqualTo("STRING:a\\ STRING:b\\n");
    }

    @Test
    void olderServersHaveNoDollarQuotesOrSixDigitVersions() {
        assertThat(describe("$a$b /*!080000 c */", MYSQL_8_0)).isEqualTo("WORD:$a$b NUMBER:0 WORD:c");
    }

    @Test
    void offsetsCoverQuotesAndPrefixes() {
        String sql = " /* 😀 */ `a``b`.c /*!50100 x'0f'*/ @`h`";
        assertThat(SqlLexer.tokenize(sql, MYSQL_8_4))
                .map(token -> sql.substring(token.start(), token.end()))
                .containsExactly("`a``b`", ".", "c", "x'0f'", "@`h`");
    }

    @Test
    void onlyBareAsciiLettersSpellAKeyword() {
        assertThat(SqlLexer.tokenize("insert ınsert `insert` 'insert'", MYSQL_8_4))
                .map(token -> token.keyword().equals("INSERT"))
                .containsExactly(true, false, false, false);
    }

    @Test
    void aTokenDoesNotPrintItsText() {
        assertThat(SqlLexer.tokenize("'secret'", MYSQL_8_4)).hasToString("[STRING[0, 8)]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"order", "a`b", "``", "a.b", "back\\", "\"q\"", "/* no */", "名前"})
    void aQuotedNameReadsBackInEveryMode(String name) {
        assertThat(Stream.of(MYSQL_8_4, ANSI_QUOTES, NO_BACKSLASH_ESCAPES))
                .map(dialect -> describe(Quoting.identifier(name), dialect))
                .containsOnly("IDENTIFIER:" + name);
    }

    private static String describe(String sql, SqlDialect dialect) {
        return SqlLexer.tokenize(sql, dialect).stream()
                .map(token -> token.kind() + ":" + token.text())
                .collect(joining(" "));
    }
}
