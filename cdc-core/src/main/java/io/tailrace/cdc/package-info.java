/**
 * Tailrace's model and contracts. A {@link io.tailrace.cdc.Pipeline} reads from an {@link io.tailrace.cdc.IProcessor}
 * and hands {@link io.tailrace.cdc.ChangeRecord}s and {@link io.tailrace.cdc.DdlEvent}s to each
 * {@link io.tailrace.cdc.ITarget}.
 */
@NullMarked
package io.tailrace.cdc;

import org.jspecify.annotations.NullMarked;
