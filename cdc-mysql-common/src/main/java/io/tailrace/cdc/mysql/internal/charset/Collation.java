package io.tailrace.cdc.mysql.internal.charset;

/** A collation, which is how the binlog names a character set. Decode with its {@code charset}. */
public record Collation(int id, String name, MySqlCharset charset) {}
