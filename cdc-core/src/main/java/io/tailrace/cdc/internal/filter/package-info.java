/** The rules of the built-in filters, and the SPI through which they edit statements. No promise of stability. */
@NullMarked
package io.tailrace.cdc.internal.filter;

import org.jspecify.annotations.NullMarked;
