package io.tailrace.cdc.mysql.internal.table;

import io.tailrace.cdc.ColumnType;
import io.tailrace.cdc.mysql.internal.charset.Collation;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One column of a key, and how to compare it as its index does.
 *
 * @param position the column's place in the table
 * @param prefix how many characters or bytes the index holds; 0 for all
 */
record KeyPart(SelectedColumn selected, int position, int prefix, boolean descending) {
    /** A SET with more values ahead than this is compared by number, for which the server uses no range. */
    private static final int MOST_LISTED_SETS = 4096;

    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(e-?\\d+)?");
    private static final Pattern TEMPORAL = Pattern.compile("[-\\d :.]+");
    private static final Pattern ONE_WEIGHT_PER_CHARACTER = Pattern.compile(".*_(bin|general_ci|swedish_ci)");
    private static final Pattern UNPADDED_AND_UNTAILORED = Pattern.compile("utf8mb4_0900_.*");

    /** Returns what the index holds. */
    String indexed() {
        return prefix == 0 ? selected.quotedName() : "LEFT(" + selected.quotedName() + ", " + prefix + ")";
    }

    /** Returns what to select for a cursor, or null if the column's own value serves. */
    @Nullable
    String cursorExpression() {
        if (selected.labels() != null) {
            return number();
        }
        return prefix == 0 ? null : indexed();
    }

    /** Turns a cursor's part into SQL. It comes from a checkpoint, so nothing unchecked gets through. */
    String literal(byte[] value) {
        ColumnType type = selected.column().type();
        Collation collation = selected.collation();
        if (type == ColumnType.TEXT && collation != null) {
            return Literals.text(collation.charset().name(), value) + " COLLATE " + collation.name();
        } else if (type == ColumnType.BYTES || type == ColumnType.GEOMETRY) {
            return Literals.bytes(value);
        } else if (type == ColumnType.DATE || type == ColumnType.DATETIME || type == ColumnType.TIMESTAMP) {
            return "'" + checked(TEMPORAL, value) + "'";
        } else if (type == ColumnType.DURATION) {
            return "TIME'" + checked(TEMPORAL, value) + "'";
        }
        String number = checked(NUMBER, value);
        return type == ColumnType.FLOAT || type == ColumnType.DOUBLE ? Literals.approximate(number) : number;
    }

    /** @param tied whether later parts decide among rows that are equal in this one */
    String equalTo(String literal, boolean tied) {
        if (hasSignBit(literal)) {
            return number() + " = " + literal;
        }
        return indexed() + " = " + literal + rangeFrom(literal, tied);
    }

    /** Returns the condition for the values that come after this one in the index, or null if there can be none. */
    @Nullable
    String after(String literal) {
        String beyond = descending ? " < " : " > ";
        if (selected.labels() == null) {
            return indexed() + beyond + literal + rangeFrom(literal, false);
        }
        // The server makes a range of an ENUM or SET only for equality, so the later values are listed.
        int labels = selected.column().labels().size();
        boolean isEnum = selected.column().type() == ColumnType.ENUM;
        long value = Long.parseUnsignedLong(literal);
        long last = descending ? 0 : isEnum ? labels : -1L >>> (Long.SIZE - labels);
        if (!isEnum && (labels == Long.SIZE || Math.abs(last - value) > MOST_LISTED_SETS)) {
            return number() + beyond + literal;
        } else if (value < 0 || (isEnum && value > labels)) {
            throw new IllegalArgumentException("The cursor names no label.");
        }
        LongStream later = descending ? LongStream.range(0, value) : LongStream.rangeClosed(value + 1, last);
        String list = later.mapToObj(Long::toString).collect(Collectors.joining(","));
        return list.isEmpty() ? null : indexed() + " IN (" + list + ")";
    }

    /** The index pads a CHAR's prefix, so it can tie where {@link #indexed} does not. */
    boolean sortsAsItsIndex() {
        return prefix == 0 || !"char".equals(selected.column().sourceType());
    }

    /**
     * The server makes no range of {@code LEFT}, so the whole value is compared too, where it cannot sort before its
     * own prefix. It can when letters contract, and on a tie when a tab follows under a collation that pads.
     */
    private String rangeFrom(String literal, boolean tied) {
        String collation = selected.column().collation();
        boolean safe = collation == null
                || UNPADDED_AND_UNTAILORED.matcher(collation).matches()
                || (!tied && ONE_WEIGHT_PER_CHARACTER.matcher(collation).matches());
        return prefix > 0 && !descending && safe && sortsAsItsIndex()
                ? " AND " + selected.quotedName() + " >= " + literal
                : "";
    }

    /** The server compares a SET as a signed number, but sorts it as an unsigned one. */
    boolean hasSignBit(String literal) {
        return selected.column().type() == ColumnType.SET
                && NUMBER.matcher(literal).matches()
                && Long.parseUnsignedLong(literal) < 0;
    }

    String number() {
        return "CAST(" + selected.quotedName() + " AS UNSIGNED)";
    }

    private static String checked(Pattern shape, byte[] value) {
        String text = PrintedValues.ascii(value, 0, value.length);
        if (!shape.matcher(text).matches()) {
            throw new IllegalArgumentException("The cursor holds a value of another type.");
        }
        return text;
    }
}
