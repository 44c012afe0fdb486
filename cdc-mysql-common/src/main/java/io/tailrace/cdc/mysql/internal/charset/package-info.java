/**
 * Decodes text in every MySQL character set as the server does. Java's charsets map many codes differently and lack
 * several sets, so all but the Unicode encodings use tables that {@code CharsetResourceGenerator} reads from a server.
 */
@NullMarked
package io.tailrace.cdc.mysql.internal.charset;

import org.jspecify.annotations.NullMarked;
