package io.tailrace.cdc;

/**
 * What MySQL stores in an ENUM that was given a value outside its labels. It reads as an empty string, yet differs from
 * an empty label.
 */
public enum InvalidLabel {
    VALUE;

    @Override
    public String toString() {
        return "";
    }
}
