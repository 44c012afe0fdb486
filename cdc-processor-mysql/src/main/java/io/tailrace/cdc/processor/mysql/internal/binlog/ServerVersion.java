package io.tailrace.cdc.processor.mysql.internal.binlog;

import io.tailrace.cdc.CdcException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a server's version, and refuses those whose log lacks what decoding needs. */
public final class ServerVersion {
    private static final Pattern NUMBERS = Pattern.compile("(\\d{1,3})\\.(\\d{1,2})\\.(\\d{1,2})");

    private ServerVersion() {}

    /**
     * Returns 80402 for "8.4.2-log".
     *
     * @param subject the start of the error's sentence, which the server's name ends
     */
    public static int requireSupported(String version, String subject) {
        boolean mariaDb = version.toLowerCase(Locale.ROOT).contains("mariadb");
        Matcher matcher = NUMBERS.matcher(version);
        if (mariaDb || !matcher.lookingAt() || Integer.parseInt(matcher.group(1)) < 8) {
            throw new CdcException(
                    subject + (mariaDb ? " MariaDB (" : " MySQL (") + version + "), which is not"
                            + " supported. Tailrace needs MySQL 8.0 or later: capture from such a server, or a replica that is one.");
        }
        return Integer.parseInt(matcher.group(1)) * 10_000
                + Integer.parseInt(matcher.group(2)) * 100
                + Integer.parseInt(matcher.group(3));
    }
}
