/** Groups the log's events into transactions. Nothing here is a promise. */
@NullMarked
package io.tailrace.cdc.processor.mysql.internal.transaction;

import org.jspecify.annotations.NullMarked;
