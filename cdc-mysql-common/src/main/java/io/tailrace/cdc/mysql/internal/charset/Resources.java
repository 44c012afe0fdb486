package io.tailrace.cdc.mysql.internal.charset;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Reads this package's resources: rows of words with single spaces between them, and comment lines after a #. */
final class Resources {
    private Resources() {}

    static List<String[]> rows(String name) {
        String file = name.concat(".txt");
        try (InputStream in = Resources.class.getResourceAsStream(file)) {
            if (in == null) {
                throw new IllegalStateException("The resource " + file
                        + " of cdc-mysql-common is missing. Keep it when you repackage the jar.");
            }
            List<String[]> rows = new ArrayList<>();
            for (String line : new String(in.readAllBytes(), US_ASCII).split("\n", -1)) {
                if (!line.isEmpty() && !line.startsWith("#")) {
                    rows.add(line.split(" ", -1));
                }
            }
            return rows;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the resource " + file + " of cdc-mysql-common", e);
        }
    }
}
