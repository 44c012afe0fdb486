/** Compares a table target with its source while both may take writes. Internal: it may change. */
@NullMarked
package io.tailrace.cdc.internal.verify;

import org.jspecify.annotations.NullMarked;
