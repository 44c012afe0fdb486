package io.tailrace.cdc.processor.mysql.internal.rows;

/** Turns one column's stored bytes into its value. */
@FunctionalInterface
interface ValueDecoder {
    Object decode(byte[] data, int at, int length);
}
