/** The binlog's events and their framing, from a server or from files. Nothing here is a promise. */
@NullMarked
package io.tailrace.cdc.processor.mysql.internal.binlog;

import org.jspecify.annotations.NullMarked;
