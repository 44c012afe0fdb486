/** The pipeline's machinery. Nothing here is a promise. */
@NullMarked
package io.tailrace.cdc.internal;

import org.jspecify.annotations.NullMarked;
