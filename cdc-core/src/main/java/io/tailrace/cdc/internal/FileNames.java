package io.tailrace.cdc.internal;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Turns a user's name into one safe path segment. Different names stay different, also where case is ignored. */
public final class FileNames {
    private FileNames() {}

    public static String escape(String name) {
        StringBuilder safe = new StringBuilder();
        for (byte b : name.getBytes(StandardCharsets.UTF_8)) {
            if ((b >= 'a' && b <= 'z') || (b >= '0' && b <= '9') || b == '-' || b == '_') {
                safe.append((char) b);
            } else {
                safe.append('%').append(HexFormat.of().toHexDigits(b));
            }
        }
        return safe.toString();
    }
}
