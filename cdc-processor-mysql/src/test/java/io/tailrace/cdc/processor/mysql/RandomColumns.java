package io.tailrace.cdc.processor.mysql;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random definitions of every column type, each with a source of SQL literals that favours its boundaries. */
final class RandomColumns {
    record Definition(String type, Supplier<String> literal) {}

    private static final String CHARACTERS = "aZ09 '\"\\/%_\0\b\t\n\r\u001f\u007féßÿ€ΩЖאกｱ表語한😀𝄞\u2028\ufffd";

    private final Random random;
    private final List<String> collations;

    RandomColumns(Random random, List<String> collations) {
        this.random = random;
        this.collations = collations;
    }

    List<Definition> oneOfEachType(boolean withVector) {
        List<Definition> all = new ArrayList<>();
        Map<String, Integer> integers = new TreeMap<>(Map.of("TINY", 8, "SMALL", 16, "MEDIUM", 24, "", 32, "BIG", 64));
        integers.forEach((prefix, bits) -> {
            all.add(new Definition(prefix + "INT UNSIGNED", () -> unsigned(bits).toString()));
            all.add(new Definition(
                    prefix + "INT",
                    () -> unsigned(bits).subtract(BigInteger.TWO.pow(bits - 1)).toString()));
        });
        for (int i = 0; i < 4; i++) {
            int bits = i == 0 ? 64 : 1 + random.nextInt(63);
            all.add(new Definition("BIT(" + bits + ")", () -> unsigned(bits).toString()));
            int precision = 1 + random.nextInt(i % 2 == 0 ? 65 : 19);
            int scale = random.nextInt(Math.min(precision, 30) + 1);
            all.add(new Definition("DECIMAL(" + precision + "," + scale + ")", () -> decimal(precision, scale)));
        }
        all.add(new Definition("FLOAT", () -> approximate(anyFloat())));
        all.add(new Definition("DOUBLE", () -> approximate(anyDouble())));
        addTimes(all);
        addStrings(all);
        all.add(new Definition("JSON", () -> "CAST(" + json(3) + " AS JSON)"));
        all.add(new Definition("GEOMETRY", () -> "LINESTRING(" + point() + ", " + point() + ")"));
        all.add(new Definition("POINT", this::point));
        if (withVector) {
            all.add(new Definition(
                    "VECTOR(5)",
                    () -> IntStream.range(0, 1 + random.nextInt(5))
                            .mapToObj(i ->
                                    HexFormat.of().toHexDigits(Integer.reverseBytes(Float.floatToIntBits(anyFloat()))))
                            .collect(Collectors.joining("", "0x", ""))));
        }
        Collections.shuffle(all, random);
        return all;
    }

    private void addTimes(List<Definition> all) {
        all.add(new Definition("YEAR", () -> String.valueOf(pick(0, 1901, 2155, 1901 + random.nextInt(255)))));
        all.add(new Definition("DATE", () -> "'" + date() + "'"));
        for (int digits = 0; digits <= 6; digits++) {
            all.add(new Definition("TIME(" + digits + ")", () -> "'" + duration() + "'"));
            all.add(new Definition("DATETIME(" + digits + ")", () -> "'" + date() + " " + clock(upTo(23)) + "'"));
            all.add(new Definition(
                    "TIMESTAMP(" + digits + ") NULL",
                    () -> pick("0", "FROM_UNIXTIME(" + (1 + upTo(Integer.MAX_VALUE - 1)) + "." + digits(6) + ")")));
        }
    }

    private void addStrings(List<Definition> all) {
        int length = pick(1, 63, 64, 85, 86, 255);
        for (String type : List.of(
                "CHAR(" + length + ")",
                "VARCHAR(" + pick(1, 63, 64, 255, 256) + ")",
                "TINYTEXT",
                "TEXT",
                "MEDIUMTEXT",
                "LONGTEXT")) {
            String collation =
                    random.nextInt(3) == 0 ? "utf8mb4_bin" : collations.get(random.nextInt(collations.size()));
            all.add(new Definition(type + " COLLATE " + collation, () -> text(upTo(300))));
        }
        for (String type : List.of(
                "BINARY(" + length + ")",
                "VARBINARY(" + pick(255, 256) + ")",
                "TINYBLOB",
                "BLOB",
                "MEDIUMBLOB",
                "LONGBLOB")) {
            all.add(new Definition(type, () -> bytes(upTo(300))));
        }
        int labels = pick(1, 255, 256, 400);
        all.add(new Definition("ENUM" + labels(labels), () -> String.valueOf(upTo(labels))));
        int members = 1 + upTo(63);
        all.add(new Definition("SET" + labels(members), () -> unsigned(members).toString()));
    }

    /** Returns an SQL expression for a JSON value, typed values such as DECIMAL and TIME included. */
    String json(int depth) {
        return switch (random.nextInt(depth == 0 ? 10 : 16)) {
            case 0 -> pick("TRUE", "FALSE", "CAST('null' AS JSON)");
            case 1 -> unsigned(1 + upTo(63)).toString();
            case 2 -> "-" + unsigned(1 + upTo(62));
            case 3, 4 -> approximate(anyDouble());
            case 5 -> decimal(30, upTo(20));
            case 6 ->
                pick("DATE'2024-02-29'", "TIMESTAMP'1999-12-31 " + clock(upTo(23)) + "'", "TIME'" + duration() + "'");
            case 7 -> "JSON_EXTRACT(JSON_ARRAY(" + bytes(1 + upTo(100)) + "), '$[0]')";
            case 8, 9 -> "JSON_EXTRACT(JSON_ARRAY(" + text(upTo(200)) + "), '$[0]')";
            case 10, 11, 12 -> several("JSON_ARRAY(", () -> json(depth - 1));
            default -> several("JSON_OBJECT(", () -> text(upTo(4)) + ", " + json(depth - 1));
        };
    }

    double anyDouble() {
        double value = pick(
                Double.longBitsToDouble(random.nextLong()),
                random.nextDouble() * Math.pow(10, random.nextInt(40) - 20),
                Double.parseDouble(random.nextInt(1000) + "e" + (random.nextInt(60) - 30)),
                Math.scalb(1.0, random.nextInt(2098) - 1074));
        return Double.isFinite(value) ? value : Double.MAX_VALUE;
    }

    private float anyFloat() {
        float value = Float.intBitsToFloat(random.nextInt());
        return Float.isFinite(value) ? value : Float.MIN_VALUE;
    }

    static String approximate(double value) {
        return String.format(Locale.ROOT, "%.17e", value);
    }

    private String several(String function, Supplier<String> item) {
        return Stream.generate(item).limit(upTo(5)).collect(Collectors.joining(", ", function, ")"));
    }

    private String labels(int count) {
        return IntStream.range(0, count)
                        .mapToObj(i -> "'é" + (count - i) + "'")
                        .collect(Collectors.joining(",", "(", ")"))
                + " CHARACTER SET " + pick("utf8mb4", "latin1", "utf16", "cp850");
    }

    private String point() {
        return "POINT(" + approximate(anyDouble()) + ", " + approximate(anyDouble()) + ")";
    }

    private String text(int length) {
        int[] alphabet = CHARACTERS.codePoints().toArray();
        StringBuilder text = new StringBuilder();
        random.ints(length, 0, alphabet.length).forEach(index -> text.appendCodePoint(alphabet[index]));
        return "_utf8mb4 X'" + HexFormat.of().formatHex(text.toString().getBytes(StandardCharsets.UTF_8)) + "'";
    }

    private String bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return "X'" + HexFormat.of().formatHex(bytes) + pick("", "00", "2000", "20") + "'";
    }

    private String decimal(int precision, int scale) {
        return pick("", "-") + "0" + digits(upTo(precision - scale)) + (scale == 0 ? "" : "." + digits(scale));
    }

    private String date() {
        return String.format(Locale.ROOT, "%04d-%02d-%02d", upTo(9999), upTo(12), upTo(31));
    }

    private String duration() {
        return pick("", "-") + pick("838:59:59", clock(upTo(837)), "00:00:00." + digits(6));
    }

    private String clock(int hours) {
        return String.format(Locale.ROOT, "%02d:%02d:%02d.%s", hours, upTo(59), upTo(59), digits(6));
    }

    private String digits(int count) {
        String digits = pick("0", "9", "09", "0123456789");
        return random.ints(count, 0, digits.length())
                .mapToObj(i -> digits.substring(i, i + 1))
                .collect(Collectors.joining());
    }

    private BigInteger unsigned(int bits) {
        BigInteger half = BigInteger.TWO.pow(bits - 1);
        BigInteger any = new BigInteger(bits, random);
        return pick(
                BigInteger.ZERO,
                half,
                half.subtract(BigInteger.ONE),
                half.shiftLeft(1).subtract(BigInteger.ONE),
                any,
                any,
                any);
    }

    private int upTo(int max) {
        return pick(0, max, random.nextInt(max + 1), random.nextInt(max + 1), random.nextInt(max + 1));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
