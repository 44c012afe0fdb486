package io.tailrace.cdc.mysql.internal.charset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a server cannot show: lookups, and bytes that no column holds. */
class MySqlCharsetTest {
    @Test
    void namesIgnoreCaseAndUtf8IsAnAlias() {
        assertThat(MySqlCharset.named("LATIN1").name()).isEqualTo("latin1");
        assertThat(MySqlCharset.named("utf8")).isSameAs(MySqlCharset.named("utf8mb3"));
    }

    @Test
    void unknownNamesAndIdsAreNull() {
        assertThat(MySqlCharset.named("ebcdic")).isNull();
        assertThat(Collations.byId(0)).isNull();
        assertThat(Collations.byId(-1)).isNull();
        assertThat(Collations.byId(1024)).isNull();
    }

    @Test
    void theBinaryCharsetIsNotABinaryCollation() {
        assertThat(Collations.byId(63).charset().isBinary()).isTrue();
        assertThat(Collations.byId(46).name()).isEqualTo("utf8mb4_bin");
        assertThat(Collations.byId(46).charset().isBinary()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "utf8mb4, 41FF42, A\uFFFDB",
        "utf8mb4, 41E282, A\uFFFD",
        "utf8mb3, 41F09F988042, A????B",
        "utf8mb3, 41E282, A??",
        "ucs2, 004100, A\uFFFD",
        "utf16, D8000041, \uFFFDA",
        "utf16le, 410000D8, A\uFFFD",
        "utf32, 00110000FFFFFFFF00000041, \uFFFD\uFFFDA",
        "sjis, 418042, A?B",
        "sjis, 4181, A?",
        "ujis, 80B041, ??A",
        "gbk, 81308130, ?0?0",
        "gb18030, 813081, ?0?",
    })
    void malformedBytesAreReplacedAndNeverExact(String name, String hex, String expected) {
        byte[] bytes = HexFormat.of().parseHex(hex);
        MySqlCharset charset = MySqlCharset.named(name);
        assertThat(charset.decode(bytes, 0, bytes.length)).isEqualTo(expected);
        assertThat(charset.decodeExactly(bytes, 0, bytes.length)).isNull();
    }

    @Test
    void aRangeOutsideTheArrayIsRefused() {
        MySqlCharset charset = MySqlCharset.named("sjis");
        assertThatThrownBy(() -> charset.decode(new byte[2], 1, 2)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> charset.decodeExactly(new byte[2], 1, -1))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }
}
