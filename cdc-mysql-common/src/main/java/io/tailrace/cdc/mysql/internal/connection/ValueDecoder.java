package io.tailrace.cdc.mysql.internal.connection;

/** Turns the bytes of one column, stored or selected, into its value. */
@FunctionalInterface
public interface ValueDecoder {
    Object decode(byte[] data, int at, int length);
}
