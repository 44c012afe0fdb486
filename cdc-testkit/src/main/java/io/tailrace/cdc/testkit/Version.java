package io.tailrace.cdc.testkit;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** A server's version, or the start of one: 8.4.2, 8.4 or 8. */
record Version(List<Integer> parts) {
    static Version parse(String text) {
        if (!text.matches("\\d{1,4}(\\.\\d{1,4}){0,2}")) {
            throw new IllegalArgumentException("'" + text + "' is not a version like 8.4.2 or 8.4.");
        }
        return new Version(
                Arrays.stream(text.split("\\.")).map(Integer::valueOf).toList());
    }

    boolean startsWith(Version start) {
        int length = start.parts.size();
        return length <= parts.size() && parts.subList(0, length).equals(start.parts);
    }

    boolean isAtLeast(Version other) {
        return Arrays.compare(parts.toArray(Integer[]::new), other.parts.toArray(Integer[]::new)) >= 0;
    }

    @Override
    public String toString() {
        return parts.stream().map(String::valueOf).collect(Collectors.joining("."));
    }
}
