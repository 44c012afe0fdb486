package io.tailrace.cdc.mysql.internal.sql;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/** Prints a double as MySQL does in JSON: the fewest digits that read back the same, and never like an integer. */
public final class DoubleText {
    /** A double tells apart any two decimals of this many digits, unless it is subnormal. */
    private static final int SAFE_DIGITS = 15;

    private static final int MAX_PLAIN_EXPONENT = 15;

    private DoubleText() {}

    /** Takes a finite number. */
    public static String of(double value) {
        if (value == 0) {
            return Double.toString(value);
        }

        BigDecimal shortest = shortest(Math.abs(value));
        String sign = value < 0 ? "-" : "";
        int wholeDigits = shortest.precision() - shortest.scale();
        if (wholeDigits > -MAX_PLAIN_EXPONENT && (wholeDigits <= MAX_PLAIN_EXPONENT || shortest.scale() > 0)) {
            return sign + shortest.toPlainString() + (shortest.scale() > 0 ? "" : ".0");
        }
        return sign + shortest.scaleByPowerOfTen(1 - wholeDigits).toPlainString() + "e" + (wholeDigits - 1);
    }

    /** Before Java 19, {@link Double#toString} sometimes gives a digit too many, or not the nearest one. */
    private static BigDecimal shortest(double value) {
        boolean normal = value >= Double.MIN_NORMAL;
        BigDecimal quick = BigDecimal.valueOf(value).stripTrailingZeros();
        if (normal && quick.precision() <= SAFE_DIGITS) {
            return quick;
        }
        BigDecimal exact = new BigDecimal(value);
        for (int digits = normal ? SAFE_DIGITS : 1; ; digits++) {
            // Above a power of two the gap is twice as wide, so a farther decimal may fit where the nearest does not.
            for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
                BigDecimal candidate = exact.round(new MathContext(digits, mode));
                if (Double.parseDouble(candidate.toString()) == value) {
                    return candidate.stripTrailingZeros();
                }
            }
        }
    }
}
