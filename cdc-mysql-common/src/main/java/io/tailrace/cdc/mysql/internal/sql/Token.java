package io.tailrace.cdc.mysql.internal.sql;

/**
 * One token of a statement.
 *
 * @param text what it stands for: no quotes, and escapes resolved
 * @param start the offset of its first char in the statement, quotes and prefix included
 * @param end the offset after its last char
 */
public record Token(Kind kind, String text, int start, int end) {
    /** What the lexer can tell without a grammar. */
    public enum Kind {
        /** A bare word: a keyword or a name, depending on where it stands. */
        WORD,
        /** A name that cannot be a keyword, because it is quoted or touches the dot of a qualified name. */
        IDENTIFIER,
        STRING,
        NUMBER,
        /** {@code X'4a'} or {@code 0x4a}; the text is the digits. */
        HEX,
        /** {@code B'01'} or {@code 0b01}; the text is the digits. */
        BITS,
        /** {@code _latin1} before a literal; the text is the character set. */
        INTRODUCER,
        /** A variable or the host of an account; the text is what follows the at signs. */
        AT_NAME,
        /** Any other single character, so {@code <=} is two tokens. */
        SYMBOL,
        /** The end of the statement. */
        END
    }

    /** Returns a bare word in upper case, and an empty string for any other token. */
    public String keyword() {
        return kind == Kind.WORD ? Ascii.upperCase(text) : "";
    }

    public boolean isSymbol(char symbol) {
        return kind == Kind.SYMBOL && text.charAt(0) == symbol;
    }

    public boolean canBeName() {
        return kind == Kind.WORD || kind == Kind.IDENTIFIER;
    }

    /** Leaves out the text, which may be a password. */
    @Override
    public String toString() {
        return kind + "[" + start + ", " + end + ")";
    }
}
