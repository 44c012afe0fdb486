/** Decodes table maps and row events into typed rows. Nothing here is a promise. */
@NullMarked
package io.tailrace.cdc.processor.mysql.internal.rows;

import org.jspecify.annotations.NullMarked;
