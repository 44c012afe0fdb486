/** Reads MySQL statements just far enough to find their action and the names in them. Internal: it may change. */
@NullMarked
package io.tailrace.cdc.mysql.internal.sql;

import org.jspecify.annotations.NullMarked;
