/** Reads tables through SQL, as the same schemas and values that the binlog gives. Internal: it may change. */
@NullMarked
package io.tailrace.cdc.mysql.internal.table;

import org.jspecify.annotations.NullMarked;
