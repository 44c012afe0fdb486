package io.tailrace.cdc.processor.mysql.internal.binlog;

/** A binlog file's name and size. */
public record LogFile(String name, long size) {
    /** Where a file's first event starts, after the magic number. */
    public static final long FIRST_EVENT = 4;

    /** Returns the number that ends the name, or -1. */
    public static long number(String name) {
        int dot = name.lastIndexOf('.');
        int digits = name.length() - dot - 1;
        boolean numbered = dot >= 0 && digits >= 6 && digits <= 10;
        for (int i = dot + 1; numbered && i < name.length(); i++) {
            numbered = name.charAt(i) >= '0' && name.charAt(i) <= '9';
        }
        return numbered ? Long.parseLong(name, dot + 1, name.length(), 10) : -1;
    }

    /** Orders names as the server wrote the files. By text, number 1000000 would come before 999999. */
    public static int compare(String left, String right) {
        if (left.equals(right)) {
            return 0;
        }
        int order = Long.compare(number(left), number(right));
        return order != 0 ? order : left.compareTo(right);
    }

    public static boolean follows(String next, String previous) {
        return number(previous) >= 0 && number(next) == number(previous) + 1;
    }
}
