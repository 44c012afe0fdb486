/** The MySQL processor's positions and its reader. Nothing here is a promise. */
@NullMarked
package io.tailrace.cdc.processor.mysql.internal;

import org.jspecify.annotations.NullMarked;
