/** Reads MySQL's binlog, from a server or from files. Start at {@link io.tailrace.cdc.processor.mysql.MySqlProcessor}. */
@NullMarked
package io.tailrace.cdc.processor.mysql;

import org.jspecify.annotations.NullMarked;
