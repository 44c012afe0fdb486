/** The MySQL target. Start at {@link io.tailrace.cdc.target.mysql.MySqlTarget#builder}. */
@NullMarked
package io.tailrace.cdc.target.mysql;

import org.jspecify.annotations.NullMarked;
