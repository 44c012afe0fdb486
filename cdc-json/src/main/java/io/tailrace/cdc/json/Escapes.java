package io.tailrace.cdc.json;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** The escaping that Jackson does not do as the format needs: of surrogates, and of Unicode's own line breaks. */
final class Escapes {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    /** Matches an escaped backslash too, so that the text after one is not taken for an escape. */
    private static final Pattern SURROGATE_ESCAPE = Pattern.compile("\\\\(?:\\\\|u([dD][89a-fA-F]\\p{XDigit}{2}))");

    private Escapes() {}

    /** Tells whether Jackson's own escaping is right for this text. */
    static boolean isOrdinary(String text) {
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            if (character >= 0x80 && isSpecial(character)) {
                return false;
            }
        }
        return true;
    }

    /** Returns the text as a JSON string, with its quotes. */
    static String quote(String text) {
        StringBuilder quoted = new StringBuilder(text.length() + 16).append('"');
        JsonStringEncoder.getInstance().quoteAsString(text, quoted);
        return forOneLine(quoted.append('"').toString());
    }

    /** Returns JSON of the same meaning that UTF-8 can hold and that no reader splits into lines. */
    static String forOneLine(String json) {
        // In valid JSON these two can only be white space.
        String flat = json.replace('\n', ' ').replace('\r', ' ');
        if (isOrdinary(flat)) {
            return flat;
        }
        StringBuilder safe = new StringBuilder(flat.length() + 16);
        int at = 0;
        while (at < flat.length()) {
            int codePoint = flat.codePointAt(at);
            if (Character.isBmpCodePoint(codePoint) && isSpecial((char) codePoint)) {
                safe.append("\\u").append(HEX.toHexDigits((char) codePoint));
            } else {
                safe.appendCodePoint(codePoint);
            }
            at += Character.charCount(codePoint);
        }
        return safe.toString();
    }

    /** Returns JSON of the same meaning in which no surrogate is escaped. */
    static String withRawSurrogates(String json) {
        return SURROGATE_ESCAPE
                .matcher(json)
                .replaceAll(escape ->
                        escape.group(1) == null ? "$0" : Character.toString(HexFormat.fromHexDigits(escape.group(1))));
    }

    private static boolean isSpecial(char character) {
        return Character.isSurrogate(character) || character == 0x85 || character == 0x2028 || character == 0x2029;
    }
}
