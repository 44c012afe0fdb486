package io.tailrace.cdc.internal.verify;

/** 128 bits of a SHA-256. */
record Digest(long high, long low) implements Comparable<Digest> {
    static final Digest ZERO = new Digest(0, 0);

    /** Sums digests, so that the result does not depend on their order. */
    Digest plus(Digest other, long times) {
        return new Digest(high + other.high * times, low + other.low * times);
    }

    @Override
    public int compareTo(Digest other) {
        return high != other.high ? Long.compare(high, other.high) : Long.compare(low, other.low);
    }
}
